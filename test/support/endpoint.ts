import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** The chance that a toy model gives "happy": it knows one word. */
export const happiness = (text) => (/\bwonderful\b/.test(text) ? 0.9 : 0.2);
export const moodOf = (text) => (happiness(text) > 0.5 ? 'happy' : 'sad');
export const scoredMoods = (text) =>
  [
    { label: 'happy', score: happiness(text) },
    { label: 'sad', score: 1 - happiness(text) },
  ].sort((a, b) => b.score - a.score);

/** A server on loopback. It sends what `answer` returns as JSON; for undefined, `answer` has the response to itself. */
export async function startEndpoint(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const seen = {
      method,
      url,
      headers,
      body: method === 'POST' ? await json(request) : undefined,
      at: Date.now(),
    };
    requests.push(seen);
    const reply = answer(seen.body, response, seen);
    if (reply !== undefined) response.end(JSON.stringify(reply));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, keyVariable: `FLIPWORD_KEY_127_0_0_1_${port}`, requests };
}
