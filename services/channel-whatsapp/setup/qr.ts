// Keeps the QR code that links a device valid. For some accounts WhatsApp retires the secret in it after the first
// scan. Baileys 7.0.0-rc14 neither acknowledges that nor makes a new secret, so the phone says that linking failed.
import { randomBytes } from 'node:crypto';
import type { BinaryNode, WASocket } from '@whiskeysockets/baileys';
import type { Auth } from '../baileys/auth.ts';
import type { Baileys } from '../baileys/library.ts';

/** Calls `show` with each QR code. `mustRescan` is true if the user scanned the previous code and must scan again. */
export function watchQr(
  baileys: Baileys,
  socket: WASocket,
  auth: Auth,
  show: (qr: string, mustRescan: boolean) => void,
) {
  const { creds } = auth.state;
  // Baileys puts this original secret in every QR code, even after WhatsApp has retired it. `showLatestQr` swaps in the
  // current secret.
  const firstSecret = creds.advSecretKey;
  let latestQr = '';
  const showLatestQr = (mustRescan: boolean) => show(latestQr.replace(firstSecret, creds.advSecretKey), mustRescan);

  socket.ev.on('connection.update', ({ qr }) => {
    if (!qr) return;
    latestQr = qr;
    showLatestQr(false);
  });

  socket.ws.on('CB:notification,type:companion_reg_refresh', (notice: BinaryNode) => {
    // `creds.me` is set once the phone has accepted the link or a pairing code was requested. Both depend on the
    // current secret, so it must not be replaced.
    if (creds.me) return;
    creds.advSecretKey = randomBytes(32).toString('base64');
    // Ignore a failed acknowledgement: it means that the connection closed, which `connection.update` reports.
    socket.sendNode(baileys.buildAckStanza(notice)).catch(() => {});
    if (latestQr) showLatestQr(true);
  });
}
