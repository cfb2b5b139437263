// The unit for each service manager, each with that manager's own quoting.
import { userInfo } from 'node:os';
import { EXIT_SETUP } from '../../shared/base/errors.ts';
import type { Home } from '../../shared/base/home.ts';
import { namespaceOf } from '../bridge/processes.ts';
import type { Launch } from './launch.ts';

/** systemd reads C escapes, as JSON writes them, and `%` starts a specifier. */
const quoteForSystemd = (word: string) => JSON.stringify(word).replaceAll('%', '%%');

function systemd({ command, environment }: Launch) {
  // systemd expands `$` in the arguments, but not in the program's path.
  const words = command.map((word, index) => quoteForSystemd(index ? word.replaceAll('$', () => '$$') : word));
  return `[Unit]
Description=Caraka

[Service]
ExecStart=${words.join(' ')}
${Object.entries(environment)
  .map(([name, value]) => `Environment=${quoteForSystemd(`${name}=${value}`)}`)
  .join('\n')}
Restart=on-failure
RestartSec=5
RestartPreventExitStatus=${EXIT_SETUP}
KillMode=mixed
TimeoutStopSec=15

[Install]
WantedBy=default.target`;
}

/** Escapes text for XML. The result is ASCII, so that the file's encoding does not matter. */
const escapeXml = (text: string) => text.replace(/[&<>]|[^ -~]/gu, (character) => `&#${character.codePointAt(0)};`);

/** Without `ProcessType`, launchd throttles the CPU and disk of a job, and so of every agent and build under it. */
function launchd(name: string, log: string, { command, environment }: Launch) {
  const string = (text: string) => `<string>${escapeXml(text)}</string>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(name)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${Object.entries(environment)
      .map(([key, value]) => `<key>${key}</key>${string(value)}`)
      .join('\n    ')}
  </dict>
  <key>ProcessType</key><string>Interactive</string>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>30</integer>
  <key>ExitTimeOut</key><integer>15</integer>
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>`;
}

/**
 * Task Scheduler expands %NAME% and Windows strips `"`, with no escape for either. The shell's printf
 * produces both.
 */
const quoteForWsl = (word: string) =>
  `'${word.replaceAll("'", "'\\''").replace(/[%"]/g, (mark) => `'$(printf '\\0${mark.charCodeAt(0).toString(8)}')'`)}'`;

/** On Windows, Caraka runs inside WSL. */
function schtasks({ command, environment }: Launch) {
  const exports = Object.entries(environment).map(([name, value]) => `${name}=${quoteForWsl(value)}`);
  const script = `export ${exports.join(' ')}; exec ${command.map(quoteForWsl).join(' ')}`;
  const distribution = process.env.WSL_DISTRO_NAME ? `--distribution ${process.env.WSL_DISTRO_NAME} ` : '';
  return `<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger/></Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <RestartOnFailure><Interval>PT1M</Interval><Count>3</Count></RestartOnFailure>
  </Settings>
  <Actions>
    <Exec>
      <Command>wsl.exe</Command>
      <Arguments>${escapeXml(`${distribution}--user ${userInfo().username} --exec /bin/sh -c "${script}"`)}</Arguments>
    </Exec>
  </Actions>
</Task>`;
}

export const MANAGERS = ['systemd', 'launchd', 'schtasks'] as const;

export function managersFor(home: Home) {
  const name = namespaceOf(home);
  const plist = `~/Library/LaunchAgents/${name}.plist`;
  return {
    systemd: {
      file: `~/.config/systemd/user/${name}.service`,
      write: systemd,
      enable: `systemctl --user enable --now ${name} && loginctl enable-linger`,
      disable: `systemctl --user disable ${name}`,
    },
    launchd: {
      file: plist,
      write: (launch: Launch) => launchd(name, `${home.logs}/launchd.txt`, launch),
      enable: `launchctl bootstrap gui/$(id -u) ${plist}`,
      disable: `launchctl bootout gui/$(id -u)/${name}`,
    },
    schtasks: {
      file: `~/${name}-task.xml`,
      write: schtasks,
      enable: `schtasks.exe /Create /TN ${name} /XML "$(wslpath -w ~/${name}-task.xml)"`,
      disable: `schtasks.exe /Delete /TN ${name}`,
    },
  } satisfies Record<(typeof MANAGERS)[number], object>;
}
