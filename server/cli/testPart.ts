import type { FlipwordError } from '../errors';
import type { ModelRegistry } from '../models/registry';
import type { GateLimits } from '../workspace/gate/gate';
import type { JUnitTest } from './formats/junit';
import type { ModelFlags } from './modelChoice';
import type { Output } from './output';

export interface TestOptions extends ModelFlags, GateLimits {
  limit?: number;
  json?: boolean;
  update?: boolean;
  out?: string;
  csv?: string;
  junit?: string;
}

/** One file that `flipword test` runs: the saved cases, or a frozen suite. */
export interface TestPart {
  name: string;
  /** What an output must not overwrite. */
  inputs: (string | undefined)[];
  run(registry: ModelRegistry, output: Output): Promise<PartResult>;
}

export interface PartResult {
  /** `failed` for a test that did, and the fault of each that could not be run. */
  troubles: ('failed' | FlipwordError['fault'])[];
  tests: JUnitTest[];
  /** For a spreadsheet. */
  records: Record<string, unknown>[];
}
