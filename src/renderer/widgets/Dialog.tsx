import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import styles from './Dialog.module.css';

interface DialogProps {
  title: string;
  width: number;
  onClose: () => void;
  /** Keeps a stray click beside the dialog from closing it. */
  isBusy?: boolean;
  footer?: ReactNode;
  children: ReactNode;
}

/** A modal dialog that is open for as long as it is rendered. */
export function Dialog({ title, width, onClose, isBusy = false, footer, children }: DialogProps) {
  // Radix returns the focus to a trigger, but these dialogs also open by key and from the menu.
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        {/* Radix's own overlay adds a style element, which the content security policy forbids. */}
        <div className={styles.scrim} />
        <Radix.Content
          className={styles.dialog}
          style={{ width }}
          aria-describedby={undefined}
          onInteractOutside={(event) => {
            if (isBusy) event.preventDefault();
          }}
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement) opener.focus();
          }}
        >
          <Radix.Title className={styles.title}>{title}</Radix.Title>
          <div className={styles.body} tabIndex={0}>
            {children}
          </div>
          {footer && <div className={styles.footer}>{footer}</div>}
          <div className={styles.close}>
            <Button look="icon" title="Close" onClick={onClose}>
              <X />
            </Button>
          </div>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
