import { useQuery } from '@tanstack/react-query';
import { Copy } from 'lucide-react';
import { useState } from 'react';
import { PayloadBox } from '../details/PayloadBox.tsx';
import { call } from '../service/client.ts';
import { copyText } from '../state/notices.ts';
import { closeOverlay } from '../state/overlay.ts';
import { Button } from '../widgets/Button.tsx';
import { Callout } from '../widgets/Callout.tsx';
import { Choice } from '../widgets/Choice.tsx';
import { Dialog } from '../widgets/Dialog.tsx';
import styles from './AddServerDialog.module.css';
import { FirstCall } from './FirstCall.tsx';
import { LANGUAGES, stepsFor, type Language, type Step } from './recipes.ts';

function StepToCopy({ title, code }: Step) {
  return (
    <div className={styles.step} role="group" aria-label={title}>
      <p>{title}</p>
      <Button look="icon" title="Copy" onClick={() => copyText(code)}>
        <Copy />
      </Button>
      <PayloadBox>{code}</PayloadBox>
    </div>
  );
}

export function AddServerDialog() {
  const [language, setLanguage] = useState<Language>('typescript');
  const { data: kit, error } = useQuery({
    queryKey: ['unpackWriter'],
    queryFn: () => call('unpackWriter', {}),
  });

  return (
    <Dialog title="Add a server" width={680} onClose={closeOverlay} footer={<FirstCall />}>
      <Choice title="It is written in" options={LANGUAGES} value={language} onChange={setLanguage} />
      {error && <Callout tone="failure">{error.message}</Callout>}
      {kit && stepsFor(language, kit).map((step) => <StepToCopy key={step.title} {...step} />)}
      {language === 'other' && kit?.node === null && (
        <Callout tone="warning">
          Node was not found. The wrapper needs version 20.19 or later: put its full path in place of{' '}
          <code>node</code>.
        </Callout>
      )}
    </Dialog>
  );
}
