id: kilo
name: Kilo
verified: asking
detect: kilo
signIn: kilo auth login
desk: [kilo, --session, "{session}"]
settingsFiles: [.kilo, .kilocode, .kilocodeignore, .kilocodemodes, kilo.json, kilo.jsonc, opencode.json, opencode.jsonc]
restrictions:
  files:
    - kilo.json
    - kilo.jsonc
    - opencode.json
    - opencode.jsonc
    - .kilo/kilo.json
    - .kilo/kilo.jsonc
    - .kilocode/kilo.json
    - .kilocode/kilo.jsonc
    - ~/.config/kilo/kilo.json
    - ~/.config/kilo/kilo.jsonc
    - $XDG_CONFIG_HOME/kilo/kilo.json
    - $XDG_CONFIG_HOME/kilo/kilo.jsonc
  tables: [tools, permission, agent.code.tools, agent.code.permission]
phoneNote: true
acp:
  command: kilo
  args: [acp]
  package: "@kilocode/cli@7.7.7"
  asksPermission: true
  modes: [caraka]
  env:
    # The last matching rule wins, and the user's config can add rules after ours on any built-in agent.
    # So sessions run as an agent that Caraka defines. Subagents are denied: their requests never reach the client.
    KILO_CONFIG_CONTENT:
      agent:
        caraka:
          mode: primary
          description: Asks before it acts.
          permission: { "*": ask, todowrite: allow, task: deny }
    # These apply to a slash command that names another agent. Keys that no config uses are merged in last.
    KILO_PERMISSION: { "**": ask, "task*": deny }
    KILO_DISABLE_PROJECT_CONFIG: "1"
    # The agent serves HTTP on loopback, where any local user could reach it without a password.
    KILO_SERVER_PASSWORD: "{random}"
  # The MCP servers in these start even with the project's config off.
  overriddenBy: [.kilo/mcp.json, .kilocode/mcp.json]
  instructions:
    files: [AGENTS.md]
  projectSettings:
    env: { KILO_DISABLE_PROJECT_CONFIG: "0" }
