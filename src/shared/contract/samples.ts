/** The window knows the sample logs by this name, and labels them. */
export const SAMPLE_FILE_NAME = 'tooltrail-sample-logs.jsonl';
