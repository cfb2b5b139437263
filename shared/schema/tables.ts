// Generated from migrations.ts and views.ts by tables.test.ts. Do not edit.

export interface Tables {
  audit: {
    id: number;
    at: number;
    event: string;
    actor: string;
    session: string | null;
    run: string | null;
    detail: string;
    hash: string;
  };
  cards: {
    seq: number;
    id: string;
    run: string | null;
    summary: string;
    channel: string;
    principal: string;
    createdAt: number;
    expiresAt: number;
    closedAt: number | null;
    decidedBy: string | null;
    askedAt: string;
    outcome: string;
  };
  caught: {
    workspace: string;
    agent: string;
  };
  changedTurns: {
    seq: number;
    run: string;
    workspace: string;
    hasCheckpoint: number;
    undo: string | null;
    undoneBy: string | null;
    undoneAt: number | null;
    files: number | null;
    added: number;
    removed: number;
  };
  chats: {
    channel: string;
    id: string;
    workspace: string | null;
    pairedAt: number | null;
    title: string | null;
    linear: number;
    held: number;
  };
  choices: {
    id: string;
    kind: string;
    channel: string;
    chat: string;
    room: number;
    thread: string | null;
    session: string | null;
    principal: string;
    run: string | null;
    request: string | null;
    digest: string;
    shown: string;
    summary: string;
    options: string;
    payload: Buffer | null;
    takesText: number;
    card: string;
    createdAt: number;
    expiresAt: number;
    closedAt: number | null;
    outcome: string | null;
    decidedBy: string | null;
    whole: string | null;
  };
  claimedSlugs: {
    slug: string;
    machine: string | null;
  };
  deliveries: {
    id: string;
    choice: string;
    channel: string;
    chat: string;
    room: number;
    thread: string | null;
    recipient: string;
    person: string | null;
    why: string;
    isQuiet: number;
    offered: string | null;
    code: string | null;
    card: string;
    message: string | null;
    createdAt: number;
    ending: string | null;
  };
  endedConfigGrants: {
    id: string;
  };
  forks: {
    key: string;
    workspace: string;
    session: string;
    principal: string;
    state: string;
    task: string | null;
  };
  foundCode: {
    workspace: string;
    agent: string;
    digest: string;
    summary: string;
    text: string;
    leavesSandbox: number;
  };
  grantedEdits: {
    run: string;
    request: string;
    diff: string;
  };
  grants: {
    id: string;
    workspace: string;
    term: string;
    scope: string;
    value: string;
    label: string | null;
    channel: string | null;
    chat: string | null;
    room: number | null;
    thread: string | null;
    sender: string | null;
    minutes: number | null;
    expiresAt: number | null;
    run: string | null;
    session: string | null;
    path: string | null;
  };
  heldGrants: {
    session: string;
    grantId: string;
    workspace: string;
    isRevoked: number;
  };
  invitations: {
    id: string;
    name: string;
    role: string | null;
    workspaces: string | null;
    state: string;
    code: string | null;
    channel: string | null;
    claimant: string | null;
    choice: string | null;
    expiresAt: number;
  };
  jobs: {
    session: string;
    titles: string;
    since: number;
  };
  locks: {
    workspace: string;
  };
  machines: {
    name: string;
    announcement: string | null;
    offlineSince: number | null;
  };
  mcpMailbox: {
    id: number;
    text: Buffer;
    createdAt: number;
    lentTo: string | null;
    lentUntil: number;
  };
  memories: {
    id: number;
    kind: string;
    channel: string;
    chat: string;
    sender: string;
    workspace: string | null;
    text: string;
    scope: string;
    termPrefix: string;
    terms: string;
    remote: string | null;
    createdAt: number;
  };
  messageHashes: {
    channel: string;
    chat: string;
    message: string;
    hash: string;
    at: number;
  };
  observing: {
    run: string;
    turn: Buffer;
  };
  outbox: {
    seq: number;
    id: string;
    peer: string;
    lane: string;
    boot: string | null;
    chat: string | null;
    content: Buffer;
    partsSent: number;
    createdAt: number;
    message: string | null;
    attempt: number;
  };
  peers: {
    name: string;
    boot: string;
    capabilities: string | null;
  };
  pendingMessages: {
    seq: number;
    channel: string;
    chat: string;
    sender: string;
    pieces: Buffer;
    openUntil: number;
    dueAt: number;
  };
  queuedRequests: {
    seq: number;
    id: string;
    run: string;
    request: Buffer;
  };
  raisedLimits: {
    day: string;
    currency: string;
    amount: number;
  };
  roomVisits: {
    channel: string;
    account: string;
    room: string;
    expiresAt: number;
  };
  roomWorkspaces: {
    channel: string;
    chat: string;
    workspace: string;
  };
  runs: {
    seq: number;
    id: string;
    session: string;
    workspace: string;
    sender: string;
    origin: string;
    message: string | null;
    state: string;
    urgent: number;
    stopping: string | null;
    task: Buffer | null;
    agent: string | null;
    mode: string | null;
    preview: string | null;
    autoAllowed: string;
    cost: number | null;
    currency: string | null;
    createdAt: number;
    startedAt: number | null;
    endedAt: number | null;
    held: number;
    sentAt: number | null;
    pauseReason: string | null;
    machine: string | null;
    title: string | null;
    problem: string | null;
  };
  runStates: {
    seq: number;
    id: string;
    state: string;
  };
  sandboxSwitches: {
    workspace: string;
    isOn: number;
    path: string;
    isOnInConfig: number | null;
  };
  scheduleCounts: {
    day: string;
    queued: number;
    skipped: number;
  };
  schedules: {
    id: number;
    channel: string;
    chat: string;
    room: number;
    sender: string;
    thread: string | null;
    threads: number;
    workspace: string;
    typed: string;
    rule: string;
    task: Buffer;
    session: string | null;
    dueAt: number;
  };
  seen: {
    peer: string;
    fact: string;
    at: number;
    reply: Buffer | null;
  };
  sessionCosts: {
    session: string;
    agent: string;
    currency: string;
    agentSession: string | null;
    amount: number;
  };
  sessionMemories: {
    session: string;
    item: number;
  };
  sessions: {
    id: string;
    channel: string;
    chat: string;
    room: number;
    sender: string;
    thread: string | null;
    ownThread: number;
    threadName: string | null;
    workspace: string;
    title: string;
    agent: string | null;
    model: string | null;
    mode: string | null;
    agentSession: string | null;
    agentSessionOf: string | null;
    info: string;
    atDesk: number;
    createdAt: number;
    usedAt: number;
    closedAt: number | null;
    sandboxProblem: string | null;
    isSide: number;
  };
  sessionStates: {
    id: string;
    state: string;
  };
  settings: {
    name: string;
    value: string;
  };
  signIns: {
    proof: string;
    token: string | null;
    channel: string;
    account: string;
    name: string;
    createdAt: number;
    expiresAt: number;
  };
  spending: {
    day: string;
    channel: string;
    chat: string;
    currency: string;
    amount: number;
  };
  timers: {
    kind: string;
    subject: string;
    dueAt: number;
  };
  titenJobs: {
    id: number;
    kind: string;
    content: Buffer;
    failures: number;
    dueAt: number;
  };
  unconfirmedAccounts: {
    channel: string;
    id: string;
    safetyNumber: string;
    choice: string | null;
  };
  undoneFiles: {
    seq: number;
    run: string;
    path: string;
    undo: string;
    undoneBy: string;
    undoneAt: number;
  };
  undoNotes: {
    seq: number;
    session: string;
    text: string;
  };
  usageLimits: {
    agent: string;
    name: string;
    alternatives: string;
    resetsAt: number | null;
    continuesAt: number | null;
  };
  votes: {
    choice: string;
    channel: string;
    voter: string;
    person: string | null;
    name: string;
    value: string;
    at: number;
  };
  wrongCodes: {
    scope: string;
    count: number;
  };
}

/** The columns that a new row must be given. */
export interface RequiredColumns {
  audit: 'at' | 'event' | 'actor' | 'detail' | 'hash';
  cards: 'seq' | 'id' | 'summary' | 'channel' | 'principal' | 'createdAt' | 'expiresAt' | 'askedAt' | 'outcome';
  caught: 'workspace' | 'agent';
  changedTurns: 'run' | 'workspace' | 'hasCheckpoint';
  chats: 'channel' | 'id';
  choices: 'id' | 'kind' | 'channel' | 'chat' | 'room' | 'principal' | 'digest' | 'shown' | 'summary' | 'options' | 'takesText' | 'card' | 'createdAt' | 'expiresAt';
  claimedSlugs: 'slug';
  deliveries: 'id' | 'choice' | 'channel' | 'chat' | 'room' | 'recipient' | 'why' | 'card' | 'createdAt';
  endedConfigGrants: 'id';
  forks: 'key' | 'workspace' | 'session' | 'principal' | 'state';
  foundCode: 'workspace' | 'agent' | 'digest' | 'summary' | 'text' | 'leavesSandbox';
  grantedEdits: 'run' | 'request' | 'diff';
  grants: 'id' | 'workspace' | 'term' | 'scope';
  heldGrants: 'session' | 'grantId' | 'workspace';
  invitations: 'id' | 'name' | 'state' | 'expiresAt';
  jobs: 'session' | 'titles' | 'since';
  locks: 'workspace';
  machines: 'name';
  mcpMailbox: 'text' | 'createdAt';
  memories: 'kind' | 'channel' | 'chat' | 'sender' | 'text' | 'scope' | 'termPrefix' | 'terms' | 'createdAt';
  messageHashes: 'channel' | 'chat' | 'message' | 'hash' | 'at';
  observing: 'run' | 'turn';
  outbox: 'id' | 'peer' | 'lane' | 'content' | 'createdAt';
  peers: 'name' | 'boot';
  pendingMessages: 'channel' | 'chat' | 'sender' | 'pieces' | 'openUntil' | 'dueAt';
  queuedRequests: 'id' | 'run' | 'request';
  raisedLimits: 'day' | 'currency' | 'amount';
  roomVisits: 'channel' | 'account' | 'room' | 'expiresAt';
  roomWorkspaces: 'channel' | 'chat' | 'workspace';
  runs: 'id' | 'session' | 'workspace' | 'sender' | 'origin' | 'state' | 'createdAt';
  runStates: 'id' | 'state';
  sandboxSwitches: 'workspace' | 'isOn' | 'path';
  scheduleCounts: 'day' | 'queued' | 'skipped';
  schedules: 'channel' | 'chat' | 'room' | 'sender' | 'threads' | 'workspace' | 'typed' | 'rule' | 'task' | 'dueAt';
  seen: 'peer' | 'fact' | 'at';
  sessionCosts: 'session' | 'agent' | 'currency' | 'amount';
  sessionMemories: 'session' | 'item';
  sessions: 'id' | 'channel' | 'chat' | 'room' | 'sender' | 'ownThread' | 'workspace' | 'title' | 'createdAt' | 'usedAt';
  sessionStates: 'id' | 'state';
  settings: 'name' | 'value';
  signIns: 'proof' | 'channel' | 'account' | 'name' | 'createdAt' | 'expiresAt';
  spending: 'day' | 'channel' | 'chat' | 'currency' | 'amount';
  timers: 'kind' | 'subject' | 'dueAt';
  titenJobs: 'kind' | 'content' | 'dueAt';
  unconfirmedAccounts: 'channel' | 'id' | 'safetyNumber';
  undoneFiles: 'run' | 'path' | 'undo' | 'undoneBy' | 'undoneAt';
  undoNotes: 'session' | 'text';
  usageLimits: 'agent' | 'name' | 'alternatives';
  votes: 'choice' | 'channel' | 'voter' | 'name' | 'value' | 'at';
  wrongCodes: 'scope' | 'count';
}
