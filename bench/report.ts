import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import path from 'node:path';

export function print(...cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function heading(...cells: string[]): void {
  console.log();
  print(...cells);
  print(...cells.map(() => '---'));
}

export function writeJsonLines(file: string, rows: object[]): string {
  writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return file;
}

/** Names the machine, and runs `benchmark` with a folder that is removed afterwards. */
export function runBenchmark(benchmark: (scratch: string) => Promise<void>): void {
  console.log(`${cpus()[0]?.model ?? ''}, ${availableParallelism()} cores, Node ${process.version}`);
  const scratch = mkdtempSync(path.join(tmpdir(), 'flipword-bench-'));
  void benchmark(scratch).finally(() => {
    rmSync(scratch, { recursive: true, force: true });
  });
}
