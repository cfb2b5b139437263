// The two modules of pm2 that hosting it needs. It publishes no types for them.
declare module 'pm2/lib/Daemon.js' {
  export default class Daemon {
    constructor(options: { ignore_signals: boolean });
    innerStart(ready: () => void): void;
    pid_path: string;
    rpc_socket_file: string;
    pub_socket_file: string;
    rep: { bind(path: string): void };
    pub: { bind(path: string): void };
  }
}

declare module 'pm2/lib/God.js' {
  type Packet<Data> = { process: { name: string; namespace: string }; data: Data };
  const god: {
    bus: import('node:events').EventEmitter<{
      'caraka:status': [Packet<import('../../shared/runtime/status.ts').Status>];
      'log:err': [Packet<string>];
    }>;
  };
  export default god;
}
