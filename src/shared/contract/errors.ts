/** The service turns a request down because of what it asks for. The message is fit to show to whoever asked. */
export class RequestError extends Error {
  override name = 'RequestError';
}
