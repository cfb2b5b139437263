// The part of signal-cli's JSON-RPC that Caraka uses. signal-cli writes null for most values that it does not know.

export interface Attachment {
  /** The name of the downloaded file in the data folder's attachments/. */
  id: string | null;
  contentType: string | null;
  filename: string | null;
  isVoiceNote?: boolean;
}

/** Stands for one character of the text. `start` and `length` count UTF-16 units. */
export interface Mention {
  uuid: string | null;
  number: string | null;
  start: number;
  length: number;
}

export interface Quote {
  /** The timestamp of the quoted message. */
  id: number;
  authorUuid: string | null;
  text: string | null;
  mentions?: Mention[];
  attachments: { contentType: string | null; filename: string | null; thumbnail?: Attachment }[];
}

export interface DataMessage {
  /** Together with its author, this identifies the message. */
  timestamp: number;
  message: string | null;
  attachments?: Attachment[];
  mentions?: Mention[];
  quote?: Quote;
  previews?: { image: Attachment | null }[];
  groupInfo?: { groupId: string; groupName?: string | null };
  sticker?: object;
  contacts?: object[];
  pollCreate?: object;
  payment?: object;
}

export interface EditMessage {
  /** The timestamp of the message, or of its latest edit. */
  targetSentTimestamp: number;
  dataMessage: DataMessage;
}

export interface Envelope {
  sourceUuid: string | null;
  sourceNumber: string | null;
  sourceName: string | null;
  timestamp: number;
  serverReceivedTimestamp?: number;
  dataMessage?: DataMessage;
  editMessage?: EditMessage;
  /** `sentMessage` is a copy of what the account's owner sent from another of their devices. */
  syncMessage?: { sentMessage?: DataMessage & { destinationUuid: string | null; editMessage?: EditMessage } };
}

/** The parameters of a `receive` notification. With an `exception`, the envelope could not be decrypted. */
export interface Received {
  envelope: Envelope;
  exception?: { type: string; message: string | null };
}

export interface SendResult {
  timestamp: number;
  /** One for each recipient. */
  results: {
    recipientAddress: { uuid: string | null };
    type:
      | 'SUCCESS'
      | 'NETWORK_FAILURE'
      | 'UNREGISTERED_FAILURE'
      | 'IDENTITY_FAILURE'
      | 'RATE_LIMIT_FAILURE'
      | 'INVALID_PRE_KEY_FAILURE';
    /** Set if Signal wants a captcha solved. */
    token?: string;
    retryAfterSeconds?: number;
  }[];
}

export interface Identity {
  uuid: string | null;
  /** The person's public key. */
  fingerprint: string;
  safetyNumber: string;
  trustLevel: 'UNTRUSTED' | 'TRUSTED_UNVERIFIED' | 'TRUSTED_VERIFIED';
  addedTimestamp: number;
}

export type Destination = { recipient: [string] } | { groupId: string };

export interface Outgoing {
  message?: string;
  /** Each is `start:length:STYLE`. */
  textStyle?: string[];
  attachments?: string[];
  voiceNote?: boolean;
  editTimestamp?: number;
  /** Makes a message to the account itself arrive like someone else's, and not as a copy of what its owner sent. */
  notifySelf?: boolean;
}

type NoParams = Record<string, never>;

export interface Methods {
  version(params: NoParams): { version: string };
  startLink(params: NoParams): { deviceLinkUri: string };
  finishLink(params: { deviceLinkUri: string; deviceName: string }): { number: string };
  listIdentities(params: { number?: string }): Identity[];
  trust(params: { recipient: string; trustAllKnownKeys: true }): unknown;
  send(params: Destination & Outgoing): SendResult;
  sendTyping(params: Destination): SendResult;
  remoteDelete(params: Destination & { targetTimestamp: number }): SendResult;
}

export interface RpcFailure {
  code: number;
  message: string | null;
  /** A send that reached nobody is an error, which has the send's result here. */
  data?: { response?: SendResult } | null;
}

/** One line of signal-cli's output: the response to a request, or a notification. */
export interface OutputLine {
  id?: string | null;
  result?: unknown;
  error?: RpcFailure;
  method?: string;
  params?: Received;
}

/** signal-cli answered a request with an error. */
export class RpcError extends Error {
  constructor(readonly failure: RpcFailure) {
    super(failure.message ?? `error ${failure.code}`);
  }
}
