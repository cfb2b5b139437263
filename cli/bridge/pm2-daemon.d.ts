// pm2 publishes no types for this module.
declare module 'pm2/lib/Daemon.js' {
  export default class Daemon {
    constructor(options: { ignore_signals: boolean });
    innerStart(ready: () => void): void;
  }
}
