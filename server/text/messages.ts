export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** How a model is asked to write. */
export interface Parameters {
  /** The longest reply, in tokens. */
  maxTokens?: number;
  temperature?: number;
  topP?: number;
  seed?: number;
  stop?: string[];
  /** As OpenAI's `response_format`. */
  responseFormat?: unknown;
}
