/** One of a prompt file's own assertions on a reply, with the case's values filled in. */
export interface Check {
  /** As promptfoo names it, such as `icontains` or `not-regex`. */
  type: string;
  value?: string | string[];
}
