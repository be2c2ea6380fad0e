import { useEffect, useState } from 'react';
import { subscribe } from '../service/client.ts';
import { Button } from '../widgets/Button.tsx';
import { Dialog } from '../widgets/Dialog.tsx';

/** In a browser, a list that has stopped following its logs must not pass for a live one. */
export function DisconnectedDialog() {
  const [isOpen, setIsOpen] = useState(false);
  useEffect(
    () =>
      subscribe((event) => {
        if (event.type === 'disconnected') setIsOpen(true);
      }),
    [],
  );

  if (!isOpen) return null;
  const reload = (
    <Button look="primary" autoFocus onClick={() => location.reload()}>
      Reconnect
    </Button>
  );
  return (
    <Dialog
      title="The connection is lost"
      width={440}
      isBusy
      onClose={() => setIsOpen(false)}
      footer={reload}
    >
      <p>
        Reconnect if <code>tooltrail serve</code> is still running. If you start it again, open the new URL
        that it prints.
      </p>
    </Dialog>
  );
}
