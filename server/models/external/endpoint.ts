import type { EndpointSource } from '../source';
import { type Connection, RequestFailure } from './connection';
import { type Call, PROTOCOLS } from './protocols';
import type { Transport } from './transport';

export function endpointTransport(
  { url, protocol: name, settings }: EndpointSource,
  connection: Connection,
): Transport {
  const protocol = PROTOCOLS[name];
  const { request } = connection;
  const { search } = new URL(url);
  let described: Promise<unknown> | undefined;
  const metadata = (key: string) =>
    (described ??= request(new URL(`.${search}`, url).href.replace(/\/(?=\?|$)/, ''), key).catch(
      (error: unknown) => {
        if (error instanceof RequestFailure && [404, 405, 501].includes(error.status ?? 0)) return undefined;
        throw error;
      },
    ));

  return {
    batchSize: batchSizeOf({ protocol: name, settings }),
    lanes: connection.lanes,
    givesLogits: protocol.givesLogits?.(settings),
    async send(inputs) {
      const key = await connection.key();
      const call: Call = { inputs, settings, key, metadata: () => metadata(key) };
      const response = await request(url, key, await protocol.request(call));
      return protocol.answers && !settings.answers ? protocol.answers(response, call) : response;
    },
    close() {
      connection.close();
    },
  };
}

export function batchSizeOf({ protocol, settings }: Pick<EndpointSource, 'protocol' | 'settings'>): number {
  const usual = PROTOCOLS[protocol].batchSize(settings);
  return protocol === 'json' && usual === 1 ? 1 : (settings.batchSize ?? usual);
}
