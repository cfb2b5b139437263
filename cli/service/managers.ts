// Generates the file that starts Caraka for each service manager: systemd, launchd and Windows Task Scheduler.
import { userInfo } from 'node:os';
import { EXIT_SETUP } from '../../shared/base/errors.ts';
import type { Home } from '../../shared/base/home.ts';
import { pm2NamespaceOf } from '../bridge/processes.ts';
import type { LaunchSettings } from './launch.ts';

/** Quotes a word for a systemd unit. systemd accepts JSON's string escapes, and needs a literal `%` written as `%%`. */
const quoteForSystemd = (word: string) => JSON.stringify(word).replaceAll('%', '%%');

function systemdUnit({ command, environment }: LaunchSettings) {
  // systemd expands `$` in the arguments, but not in the program's path.
  const quotedWords = command.map((word, index) => quoteForSystemd(index ? word.replaceAll('$', () => '$$') : word));
  return `[Unit]
Description=Caraka

[Service]
ExecStart=${quotedWords.join(' ')}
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

/** Builds the plist for launchd. It sets `ProcessType`, or launchd would throttle the agents' CPU and disk use. */
function launchdPlist(name: string, logPath: string, { command, environment }: LaunchSettings) {
  const toPlistString = (text: string) => `<string>${escapeXml(text)}</string>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${toPlistString(name)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(toPlistString).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${Object.entries(environment)
      .map(([key, value]) => `<key>${key}</key>${toPlistString(value)}`)
      .join('\n    ')}
  </dict>
  <key>ProcessType</key><string>Interactive</string>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>30</integer>
  <key>ExitTimeOut</key><integer>15</integer>
  <key>StandardErrorPath</key>${toPlistString(logPath)}
</dict>
</plist>`;
}

/**
 * Quotes a word for the shell inside WSL. Task Scheduler would expand `%NAME%` and Windows would strip `"`, and neither
 * can be escaped, so both characters are written as `printf` calls.
 */
const quoteForWsl = (word: string) =>
  `'${word.replaceAll("'", "'\\''").replace(/[%"]/g, (character) => `'$(printf '\\0${character.charCodeAt(0).toString(8)}')'`)}'`;

/** Builds the XML for Windows Task Scheduler. The task starts Caraka inside WSL. */
function scheduledTaskXml({ command, environment }: LaunchSettings) {
  const assignments = Object.entries(environment).map(([name, value]) => `${name}=${quoteForWsl(value)}`);
  const script = `export ${assignments.join(' ')}; exec ${command.map(quoteForWsl).join(' ')}`;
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

export const SERVICE_MANAGERS = ['systemd', 'launchd', 'schtasks'] as const;

export function serviceManagersFor(home: Home) {
  const unitName = pm2NamespaceOf(home);
  const plistPath = `~/Library/LaunchAgents/${unitName}.plist`;
  return {
    systemd: {
      file: `~/.config/systemd/user/${unitName}.service`,
      write: systemdUnit,
      enable: `systemctl --user enable --now ${unitName} && loginctl enable-linger`,
      disable: `systemctl --user disable ${unitName}`,
    },
    launchd: {
      file: plistPath,
      write: (launch: LaunchSettings) => launchdPlist(unitName, `${home.logs}/launchd.txt`, launch),
      enable: `launchctl bootstrap gui/$(id -u) ${plistPath}`,
      disable: `launchctl bootout gui/$(id -u)/${unitName}`,
    },
    schtasks: {
      file: `~/${unitName}-task.xml`,
      write: scheduledTaskXml,
      enable: `schtasks.exe /Create /TN ${unitName} /XML "$(wslpath -w ~/${unitName}-task.xml)"`,
      disable: `schtasks.exe /Delete /TN ${unitName}`,
    },
  } satisfies Record<(typeof SERVICE_MANAGERS)[number], object>;
}
