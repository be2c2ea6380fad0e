import { Button } from '../widgets/Button.tsx';
import { openSamples } from './actions.ts';

export function SampleOffer() {
  return (
    <p>
      To look around first,{' '}
      <Button look="link" onClick={openSamples}>
        open the sample logs
      </Button>
      .
    </p>
  );
}
