// For your own pm2: `pm2 start ecosystem.config.cjs`. The process list is in cli/bridge/processes.ts.
module.exports = { apps: require('./dist/ecosystem.cjs').listApps() };
