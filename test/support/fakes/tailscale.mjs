// Stands in for the `tailscale` program. It knows only the commands that set-up may run, and keeps its state in the
// file that FAKE_TAILSCALE names: `status` and `served` as the real program prints them, and `calls`.
import { readFileSync, writeFileSync } from 'node:fs';

const file = process.env.FAKE_TAILSCALE;
const state = JSON.parse(readFileSync(file, 'utf8'));
const command = process.argv.slice(2).join(' ');
state.calls.push(command);

function answer() {
  if (state.isDaemonDown) throw new Error("failed to connect to local tailscaled; it doesn't appear to be running");
  if (command === 'status --json') return JSON.stringify(state.status, null, 2);
  if (command === 'serve status --json') return JSON.stringify(state.served, null, 2);
  const [, isBackground, port, target] =
    /^serve (--bg )?--https=(\d+) (off|http:\/\/127\.0\.0\.1:\d+)$/.exec(command) ?? [];
  if (!target || (target !== 'off' && !isBackground)) throw new Error(`unexpected command: ${command}`);
  if (!state.status.CertDomains) throw new Error('the real program would now wait for HTTPS to be turned on');
  if (state.isOperatorMissing) throw new Error('sending serve config: Access denied: serve config denied');
  const site = `${state.status.Self.DNSName.slice(0, -1)}:${port}`;
  const isOff = target === 'off';
  // Like the real program, this replaces whatever was served there without asking.
  state.served.TCP = { ...state.served.TCP, [port]: isOff ? undefined : { HTTPS: true } };
  state.served.Web = { ...state.served.Web, [site]: isOff ? undefined : { Handlers: { '/': { Proxy: target } } } };
  return isOff ? '' : `Available within your tailnet:\n\nhttps://${site}/\n|-- proxy ${target}`;
}

try {
  console.log(answer());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
writeFileSync(file, JSON.stringify(state));
