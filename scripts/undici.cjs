// Stands in for undici's index in the bundles, with only the parts that Caraka and its libraries use. The whole index
// costs each channel about 5 MB and 40 ms, and Discord's library would bring a second copy. These paths are not public,
// so package.json holds undici to one minor version.
const Dispatcher = require('../node_modules/undici/lib/dispatcher/dispatcher.js');

Dispatcher.prototype.request = require('../node_modules/undici/lib/api/api-request.js');

const socket = () => require('../node_modules/undici/lib/web/websocket/websocket.js');
const socketEvents = () => require('../node_modules/undici/lib/web/websocket/events.js');

module.exports = {
  Pool: require('../node_modules/undici/lib/dispatcher/pool.js'),
  buildConnector: require('../node_modules/undici/lib/core/connect.js'),
  fetch: require('../node_modules/undici/lib/web/fetch/index.js').fetch,
  FormData: require('../node_modules/undici/lib/web/fetch/formdata.js').FormData,
  // Only Socket Mode uses the rest, so it is loaded on first use.
  get WebSocket() {
    return socket().WebSocket;
  },
  get ping() {
    return socket().ping;
  },
  get CloseEvent() {
    return socketEvents().CloseEvent;
  },
  get ErrorEvent() {
    return socketEvents().ErrorEvent;
  },
  get MessageEvent() {
    return socketEvents().MessageEvent;
  },
};
