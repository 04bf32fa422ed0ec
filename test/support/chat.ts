import { startEndpoint } from './endpoint';

export const completion = (content, more = {}) => ({
  choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop', ...more }],
});

export const sent = ({ messages }) => messages.map(({ content }) => content).join('\n');

/** Happy only with the word "wonderful", and only while the instruction says "mood". */
export const moodReply = (body) =>
  /\bwonderful\b/.test(sent(body)) && /\bmood\b/.test(sent(body)) ? 'Happy.' : 'Sad.';

/** A chat server on loopback. `reply` gives a text, a whole response, or nothing if it has answered itself. */
export async function startChat(reply = moodReply) {
  const endpoint = await startEndpoint((...seen) => {
    const answer = reply(...seen);
    return typeof answer === 'string' ? completion(answer) : answer;
  });
  return { ...endpoint, model: `openai:toy@${endpoint.url}/v1` };
}

export const MOOD_PROMPT = `messages:
  - role: system
    content: Tell the mood of this note. Answer happy or sad.
  - role: user
    content: 'Note: {{input}}'
testData:
  - input: What a wonderful morning
    expected: happy
  - input: The train was late again
    expected: sad
`;
