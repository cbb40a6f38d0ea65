import { ExternalLink } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Question } from '../../../main/contract/commands/gateway';
import { call, openUrl } from '../../bridge';
import { useAction } from '../../hooks';
import { defaultsOf, fieldsOf } from '../../schema-form/fields';
import { SchemaForm } from '../../schema-form/schema-form';
import { useSnapshot } from '../../store';
import { Button } from '../../ui/button';
import { CodeBlock } from '../../ui/code-block';
import { Dialog } from '../../ui/dialog';

/** The oldest open question. The next takes its place once it is answered. */
export function QuestionDialog(): ReactNode {
  const [question] = useSnapshot(({ gateway }) => gateway.questions);
  return question && <Asked key={question.id} question={question} />;
}

function Asked({ question: { id, server, message, schema = {}, url } }: { question: Question }): ReactNode {
  const { t } = useTranslation('questions');
  const fields = fieldsOf(schema);
  const [content, setContent] = useState(() => defaultsOf(fields));
  const answer = useAction(async (action: 'accept' | 'decline' | 'cancel') => {
    if (action === 'accept' && url) await openUrl(url);
    await call('answerQuestion', { id, action, content: action === 'accept' && !url ? content : undefined });
  });
  const footer = (
    <>
      <Button onClick={() => answer.run('decline')}>{t('decline')}</Button>
      <Button type="submit" variant="primary" icon={url ? ExternalLink : undefined} busy={answer.busy}>
        {t(url ? 'open' : fields.length > 0 ? 'send' : 'accept')}
      </Button>
    </>
  );
  return (
    <Dialog
      size="sm"
      title={t('title', { server })}
      description={t(url ? 'aboutUrl' : 'about')}
      onClose={() => void answer.run('cancel')}
      onSubmit={() => answer.run('accept')}
      footer={footer}
    >
      <p style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>{message}</p>
      {url ? (
        <CodeBlock>{url}</CodeBlock>
      ) : (
        fields.length > 0 && <SchemaForm fields={fields} value={content} onChange={setContent} />
      )}
    </Dialog>
  );
}
