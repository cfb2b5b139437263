import { catalogue } from '../base/catalogue.ts';

// A command for the gateway's machine is in single quotes, so that it is not rewritten to suit this installation.
export const sshTexts = catalogue(
  {
    sshSaid: (text: string) => `ssh said: "${text}"`,
    noSsh: "ssh is not on PATH. Install OpenSSH's client, such as the package openssh-client.",
    gatewayDown: (host: string) => `The gateway on ${host} is not running. Run 'caraka start' there.`,
    keyRefused: (host: string) =>
      `${host} does not accept this machine's own key. Add its line to ~/.ssh/authorized_keys there. 'caraka machine list --json' there shows the line, unless this machine was removed.`,
    loginRefused: (host: string) =>
      `Check that ~/.ssh/authorized_keys on ${host} has this machine's line, which 'caraka machine list --json' there shows. A jump host, or --use-my-key, needs a key of yours that works with no prompt.`,
    unknownHost: (host: string) => `Run 'ssh ${host}' once, and check the host's key.`,
    unreachable: (host: string) => `Check that 'ssh ${host}' works from this machine. Caraka keeps trying.`,
    relayFailed: (host: string, machine: string) =>
      `Caraka's relay did not start on ${host}. If Caraka or Node has moved there, run 'caraka machine remove ${machine}' and 'caraka machine add ${machine}' there, and join again.`,
    lost: (host: string) => `The link to ${host} was lost. Caraka keeps trying.`,
    silent: (host: string) => `The gateway on ${host} does not answer. Run 'caraka doctor' here and there.`,
    noisyShell: (host: string) =>
      `The login shell on ${host} prints text, which breaks the link. Make its start-up files print nothing when it is not interactive.`,
    refusals: {
      'not-enrolled': (host: string, machine: string) =>
        `This machine was removed from the gateway on ${host}. To join again, run 'caraka machine add ${machine}' there.`,
      'gateway-older': (host: string) => `The gateway is too old for this machine. Upgrade Caraka on ${host}.`,
      'gateway-newer': (host: string) =>
        `This machine is too old for the gateway on ${host}. Upgrade Caraka on this machine.`,
    },
  },
  {
    sshSaid: (text) => `Kata ssh: "${text}"`,
    noSsh: 'ssh tidak ada di PATH. Pasang klien OpenSSH, misalnya paket openssh-client.',
    gatewayDown: (host) => `Gateway di ${host} tidak berjalan. Jalankan 'caraka start' di sana.`,
    keyRefused: (host) =>
      `${host} tidak menerima kunci milik mesin ini. Tambahkan barisnya ke ~/.ssh/authorized_keys di sana. 'caraka machine list --json' di sana menampilkan baris itu, kecuali mesin ini sudah dihapus.`,
    loginRefused: (host) =>
      `Pastikan ~/.ssh/authorized_keys di ${host} memuat baris mesin ini, yang ditampilkan 'caraka machine list --json' di sana. Jump host, atau --use-my-key, perlu kunci Anda yang bisa dipakai tanpa ditanya.`,
    unknownHost: (host) => `Jalankan 'ssh ${host}' sekali, dan periksa kunci host-nya.`,
    unreachable: (host) => `Pastikan 'ssh ${host}' berhasil dari mesin ini. Caraka terus mencoba.`,
    relayFailed: (host, machine) =>
      `Relai Caraka gagal dijalankan di ${host}. Bila Caraka atau Node di sana sudah dipindahkan, jalankan 'caraka machine remove ${machine}' dan 'caraka machine add ${machine}' di sana, lalu gabung lagi.`,
    lost: (host) => `Sambungan ke ${host} terputus. Caraka terus mencoba.`,
    silent: (host) => `Gateway di ${host} tidak menjawab. Jalankan 'caraka doctor' di sini dan di sana.`,
    noisyShell: (host) =>
      `Shell login di ${host} mencetak teks, dan itu merusak sambungan. Atur agar berkas awalnya tidak mencetak apa pun bila tidak interaktif.`,
    refusals: {
      'not-enrolled': (host, machine) =>
        `Mesin ini sudah dihapus dari gateway di ${host}. Untuk bergabung lagi, jalankan 'caraka machine add ${machine}' di sana.`,
      'gateway-older': (host) => `Gateway terlalu lama untuk mesin ini. Perbarui Caraka di ${host}.`,
      'gateway-newer': (host) => `Mesin ini terlalu lama untuk gateway di ${host}. Perbarui Caraka di mesin ini.`,
    },
  },
);
