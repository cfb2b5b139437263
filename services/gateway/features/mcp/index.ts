// MCP: messages between the operator and agents outside Caraka, through `caraka mcp`.
import type { Module } from '../../kernel/context.ts';
import { endMailReservation, inboxCommand, takeMail } from './mailbox.ts';
import {
  endQuestion,
  mcpChoice,
  outcomeFor,
  receiveNotice,
  receiveQuestion,
  reportUncollectedAnswer,
} from './messages.ts';

export const mcp: Module = {
  commands: [inboxCommand],
  requests: {
    'mcp.notify': receiveNotice,
    'mcp.ask': receiveQuestion,
    'mcp.outcome': (gw, _request, peer) => outcomeFor(gw, peer),
    'mcp.inbox': (gw, _request, peer) => takeMail(gw, peer),
    'mcp.done'(gw, done, peer) {
      endQuestion(gw, done, peer);
      endMailReservation(gw, done, peer);
    },
  },
  choices: [mcpChoice],
  timers: { unheard: reportUncollectedAnswer },
};
