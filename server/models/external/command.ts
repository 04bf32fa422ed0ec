import type { Socket } from 'node:net';
import { spawn } from 'cross-spawn';
import { linesOf } from '../../documents/lines';
import { badInput, FlipwordError } from '../../errors';
import type { CommandSource } from '../source';
import { KEY_PREFIX } from './keys';
import { BATCH_SIZE, plainInput, quoted, type Transport } from './transport';

/** The first answer waits for the model to load. */
const TIMEOUT_SECONDS = 120;
const KEPT_ERROR_CHARACTERS = 280;

/** A program that reads `{"texts": [...]}` and prints its answers, a line of each. It starts again after a failure or a rest. */
export function commandTransport(source: CommandSource, idleMs: () => number): Transport {
  const { name, settings } = source;
  const { batchSize = BATCH_SIZE, timeoutSeconds = TIMEOUT_SECONDS } = settings;
  let running: ReturnType<typeof start> | undefined;
  let isClosed = false;
  let idleTimer: NodeJS.Timeout | undefined;
  const stop = () => {
    clearTimeout(idleTimer);
    running?.child.stdin.end();
    running?.child.kill();
    running = undefined;
  };

  return {
    batchSize,
    lanes: 1,
    close() {
      isClosed = true;
      stop();
    },
    async send(inputs) {
      if (isClosed) throw new DOMException('The command was stopped.', 'AbortError');
      clearTimeout(idleTimer);
      const { child, nextLine } = (running ??= start(source));
      child.stdin.write(`${asAscii(JSON.stringify({ texts: inputs.map(plainInput) }))}\n`);
      let timer: NodeJS.Timeout | undefined;
      const overdue = new Promise<never>((_, reject) => {
        const message = `${name} gave no answer within ${timeoutSeconds} s. Flush standard output after each line, or raise "timeoutSeconds".`;
        timer = setTimeout(reject, timeoutSeconds * 1000, new FlipwordError('environment', message));
      });
      try {
        return parsed(await Promise.race([nextLine(), overdue]), name);
      } catch (error) {
        // A late line would be taken for the answer to the next batch.
        stop();
        throw error;
      } finally {
        clearTimeout(timer);
        idleTimer = setTimeout(stop, idleMs()).unref();
      }
    },
  };
}

function start({ name, argv: [program = '', ...args], folder }: CommandSource) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([variable]) => !variable.startsWith(KEY_PREFIX)),
  );
  const child = spawn(program, args, {
    cwd: folder,
    env: { PYTHONUNBUFFERED: '1', ...env },
  });
  let errors = '';
  child.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS)));
  // Its exit says more than the broken pipe.
  child.stdin.on('error', () => undefined);
  const ended = new Promise<FlipwordError>((resolve) => {
    child.on('error', (error) => {
      resolve(badInput(`${name} cannot be started (${error.message}). Check that ${program} is on PATH.`));
    });
    child.on('close', (code, signal) => {
      const how = signal ?? `status ${code ?? 0}`;
      const advice = errors.trim()
        ? `Its last messages: ${quoted(errors)}`
        : 'It must answer every line until its input ends.';
      resolve(new FlipwordError('environment', `${name} ended with ${how} before it answered. ${advice}`));
    });
  });
  // An idle command does not keep Flipword alive. It ends when its input does.
  child.unref();
  for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket).unref();

  const lines = linesOf(child.stdout)[Symbol.asyncIterator]();
  const nextLine = async (): Promise<string> => {
    const line = await lines.next();
    if (line.done) throw await ended;
    return line.value.trim() || nextLine();
  };
  return { child, nextLine };
}

/** Python on Windows would read UTF-8 in the local code page. */
function asAscii(json: string): string {
  return json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function parsed(line: string, name: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw badInput(
      `${name} printed a line that is not JSON (${quoted(line)}). Print anything else to standard error.`,
    );
  }
}
