import { X } from 'lucide-react';
import { useEffect } from 'react';
import { noticeStore } from '../state/notices.ts';
import { useStore } from '../state/store.ts';
import { Button } from '../widgets/Button.tsx';
import styles from './NoticeToast.module.css';

const SHOWN_MS = 5000;

const dismiss = () => noticeStore.set(null);

export function NoticeToast() {
  const notice = useStore(noticeStore);

  useEffect(() => {
    // A failure stays until it is dismissed.
    if (!notice || notice.isFailure) return;
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [notice]);

  return (
    <div role="status" aria-live="polite" className={styles.place}>
      {notice && (
        <div className={styles.toast} data-failure={notice.isFailure}>
          {notice.text}
          <Button look="icon" title="Dismiss" onClick={dismiss}>
            <X />
          </Button>
        </div>
      )}
    </div>
  );
}
