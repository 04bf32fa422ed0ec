import { type Proposal, proposalOf } from '../models/external/approval';
import { isExternal, type ModelSource } from '../models/source';
import type { Editor } from './editor';
import type { Approval } from './protocol';

/** What the user has allowed the commands and endpoints of a workspace to do. */
export class Approvals {
  private given = new Map<string, Approval>();

  constructor(private readonly askUser: Editor['askApproval']) {}

  reset(approvals: Record<string, Approval> = {}): void {
    this.given = new Map(Object.entries(approvals));
  }

  /** Whether the model may be queried without the user asking for it. */
  allowsBackground(source: ModelSource): boolean {
    return !isExternal(source) || this.given.get(proposalOf(source).id) === 'background';
  }

  /** Asks if it must. Declining cancels whatever needed the model. */
  async obtain(proposal: Proposal): Promise<true> {
    if (!this.given.has(proposal.id)) await this.ask(proposal);
    return true;
  }

  async ask(proposal: Proposal): Promise<void> {
    const approval = await this.askUser(proposal);
    if (!approval) throw new DOMException('The model was not approved.', 'AbortError');
    this.give(proposal, approval);
  }

  give({ id }: Proposal, approval: Approval): void {
    this.given.set(id, approval);
  }
}
