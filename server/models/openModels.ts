interface Entry {
  version: string;
  value: Promise<unknown>;
  close?: () => void;
}

/** Keeps the latest version of each model open. One that failed to open is tried again. */
export class OpenModels {
  private readonly entries = new Map<string, Entry>();

  reuse<T>(
    identity: unknown,
    version: string,
    open: (onClose: (close: () => void) => void) => Promise<T>,
  ): Promise<T> {
    const key = JSON.stringify(identity);
    const known = this.entries.get(key);
    if (known?.version === version) return known.value as Promise<T>;
    known?.close?.();

    let close: Entry['close'];
    const value = open((closer) => (close = closer));
    this.entries.set(key, { version, value, close });
    value.catch(() => {
      close?.();
      if (this.entries.get(key)?.value === value) this.entries.delete(key);
    });
    return value;
  }

  close(): void {
    for (const [key, { close }] of this.entries) {
      close?.();
      if (close) this.entries.delete(key);
    }
  }
}
