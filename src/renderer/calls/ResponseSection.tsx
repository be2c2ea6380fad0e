import { useMemo, useState } from 'react';
import { looksLikeJson, tryParseJson } from '../details/json.ts';
import { JsonTree } from '../details/JsonTree.tsx';
import { LongText } from '../details/LongText.tsx';
import { Aside } from '../details/parts.tsx';
import { PayloadBox } from '../details/PayloadBox.tsx';
import { countOf } from '../format/numbers.ts';
import { Button } from '../widgets/Button.tsx';
import { Section } from '../widgets/Section.tsx';
import { readEnvelope } from './envelope.ts';
import { EnvelopeView } from './EnvelopeView.tsx';

/** A longer response is parsed only on request, so that moving over it by key costs nothing. */
const MAX_LENGTH_PARSED_UNASKED = 300_000;

interface ResponseSectionProps {
  response: string | null;
  size: number | null;
  isTruncated: boolean;
}

export function ResponseSection({ response, size, isTruncated }: ResponseSectionProps) {
  const isShort = (response?.length ?? 0) <= MAX_LENGTH_PARSED_UNASKED;
  const [wantsTree, setWantsTree] = useState(isShort);
  const mayBeJson = response !== null && looksLikeJson(response);
  const shouldParse = mayBeJson && (isShort || wantsTree);
  const tree = useMemo(() => (shouldParse ? tryParseJson(response) : undefined), [shouldParse, response]);
  const envelope = useMemo(() => readEnvelope(tree), [tree]);

  const viewSwitch = mayBeJson && (tree !== undefined || !wantsTree) && (
    <Button look="link" onClick={() => setWantsTree(!wantsTree)}>
      {wantsTree ? 'Show as text' : `Show as ${envelope ? 'envelope' : 'tree'}`}
    </Button>
  );

  return (
    <Section
      title={size === null ? 'Response' : `Response · ${countOf(size, 'character')}`}
      aside={viewSwitch}
    >
      {response === null ? (
        <Aside>{size === 0 ? 'The response held no text.' : 'The response was not logged.'}</Aside>
      ) : envelope && wantsTree ? (
        <EnvelopeView envelope={envelope} />
      ) : (
        <PayloadBox>
          {tree === undefined || !wantsTree ? <LongText text={response} /> : <JsonTree value={tree} />}
        </PayloadBox>
      )}
      {isTruncated && <Aside>The log holds only the start. The agent got all of it.</Aside>}
    </Section>
  );
}
