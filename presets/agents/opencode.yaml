id: opencode
name: opencode
verified: asking
detect: opencode
signIn: opencode auth login
desk: [opencode, --session, "{session}"]
settingsFiles: [.opencode, opencode.json, opencode.jsonc]
restrictions:
  files:
    - opencode.json
    - opencode.jsonc
    - .opencode/opencode.json
    - .opencode/opencode.jsonc
    - ~/.config/opencode/opencode.json
    - ~/.config/opencode/opencode.jsonc
    - $XDG_CONFIG_HOME/opencode/opencode.json
    - $XDG_CONFIG_HOME/opencode/opencode.jsonc
  tables: [tools, permission, agent.build.tools, agent.build.permission]
phoneNote: true
acp:
  command: opencode
  args: [acp]
  package: "opencode-ai@1.19.5"
  asksPermission: true
  modes: [caraka]
  env:
    # The last matching rule wins, and the user's config can add rules after ours on any built-in agent.
    # So sessions run as an agent that Caraka defines. Subagents are denied: their requests never reach the client.
    OPENCODE_CONFIG_CONTENT:
      agent:
        caraka:
          mode: primary
          description: Asks before it acts.
          permission: { "*": ask, todowrite: allow, task: deny }
    # These apply to a slash command that names another agent. Keys that no config uses are merged in last.
    OPENCODE_PERMISSION: { "**": ask, "task*": deny }
    OPENCODE_DISABLE_PROJECT_CONFIG: "1"
    # The agent serves HTTP on loopback, where any local user could reach it without a password.
    OPENCODE_SERVER_PASSWORD: "{random}"
  # The plugins that these hold or name are run even with the project's config off.
  overriddenBy:
    - opencode.json
    - opencode.jsonc
    - .opencode/opencode.json
    - .opencode/opencode.jsonc
    - .opencode/plugin
    - .opencode/plugins
  instructions:
    files: [AGENTS.md]
  projectSettings:
    env: { OPENCODE_DISABLE_PROJECT_CONFIG: "0" }
cli:
  command: opencode
  args: [run, --format, json]
  env:
    # A separate key is added after the config's rules for `read`, where the key `read` would replace them.
    OPENCODE_PERMISSION:
      "read*":
        "{credential}": deny
        "*/{credential}": deny
        "{credential}/*": deny
        "*/{credential}/*": deny
        "*{notCredential}": allow
  resume: [--session, "{session}"]
  output: jsonl
  read:
    - { session: sessionID }
    - { when: { type: text }, text: part.text }
    - { when: { type: tool_use }, tool: part.state.title }
    - { when: { type: error }, error: error.data.message }
