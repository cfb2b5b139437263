// MCP: messages between the operator and agents outside Caraka, through `caraka mcp`.
import type { Module } from '../../kernel/context.ts';
import { inboxCommand, settleMail, takeMail } from './mailbox.ts';
import { endQuestion, mcpChoice, outcomeFor, receiveNotice, receiveQuestion, reportUnheard } from './messages.ts';

export const mcp: Module = {
  commands: [inboxCommand],
  requests: {
    'mcp.notify': receiveNotice,
    'mcp.ask': receiveQuestion,
    'mcp.outcome': (gw, _request, peer) => outcomeFor(gw, peer),
    'mcp.inbox': (gw, _request, peer) => takeMail(gw, peer),
    'mcp.done'(gw, done, peer) {
      endQuestion(gw, done, peer);
      settleMail(gw, done, peer);
    },
  },
  choices: [mcpChoice],
  timers: { unheard: reportUnheard },
};
