id: claude-code
name: Claude Code
verified: asking
detect: claude
signIn: claude auth login
signInCheck: [claude, auth, status]
desk: [claude, --resume, "{session}"]
settingsFiles: [.claude, .claude.json, .mcp.json]
restrictions:
  files: [.claude/settings.json, .claude/settings.local.json]
  deny: [permissions.deny]
  ask: [permissions.ask]
phoneNote: true
acp:
  command: claude-agent-acp
  package: "@agentclientprotocol/claude-agent-acp@0.117.1"
  env:
    # Each command is assessed as if it starts in the workspace, so a `cd` must not outlast its own command.
    CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1"
    # A slash command's own text can mention a file too, and Caraka never sees that text.
    CLAUDE_CODE_DISABLE_FILE_MENTIONS: "1"
  asksPermission: true
  modes: [default, plan]
  interruptToSteer: true
  planning: { tool: EnterPlanMode, folder: ~/.claude/plans }
  reports:
    method: _claude/sdkMessage
    jobs: { when: { message.subtype: background_tasks_changed }, titles: message.tasks.*.description }
    retry: { when: { message.subtype: api_retry }, status: message.error_status, attempt: message.attempt }
    nearLimit:
      when: { message.rate_limit_info.status: allowed_warning }
      used: message.rate_limit_info.utilization
      resetsAt: message.rate_limit_info.resetsAt
    atLimit: { when: { message.rate_limit_info.status: rejected }, resetsAt: message.rate_limit_info.resetsAt }
  meta:
    claudeCode:
      emitRawSDKMessages:
        - { type: system, subtype: background_tasks_changed }
        - { type: system, subtype: api_retry }
        - { type: rate_limit_event }
      options:
        allowDangerouslySkipPermissions: false
        # A repository's settings can run commands unasked and redirect the model's traffic.
        settingSources: [user]
        settings:
          # A hook or an allow rule would skip the card. "*" covers tools that later versions add.
          disableAllHooks: true
          permissions: { ask: ["*"], deny: ["{deny}"] }
          # What an instruction file imports goes to the model with no request, so it may import only documents.
          claudeMdExcludes: &excludes ["**/!(*.md|README|package.json)", "{workspace}/**/{credential}/**"]
  instructions:
    files: [CLAUDE.md, .claude/CLAUDE.md, CLAUDE.local.md, AGENTS.md]
    folders: [.claude/rules]
    imports: true
    nested: CLAUDE.md
    meta: [systemPrompt, append]
  setup:
    userFiles: [$CLAUDE_CONFIG_DIR/settings.json, ~/.claude/settings.json]
    projectFiles: [.claude/settings.json, .claude/settings.local.json]
    serverFile: .mcp.json
    helpers: [apiKeyHelper, awsAuthRefresh, awsCredentialExport, gcpAuthRefresh]
    folderVariable: CLAUDE_PROJECT_DIR
    skillVariable: CLAUDE_SKILL_DIR
    skillTool: Skill
    textFolder: .claude
    frontmatter:
      - name
      - description
      - when_to_use
      - argument-hint
      - arguments
      - disable-model-invocation
      - user-invocable
      - model
      - tools
      - disallowedTools
    meta:
      plugins: [claudeCode, options, plugins]
      servers: [claudeCode, options, mcpServers]
      helpers: [claudeCode, options, settings]
  projectSettings:
    meta:
      claudeCode:
        options:
          settingSources: [user, project, local]
  sandbox:
    needs: { linux: [bwrap, socat], darwin: [sandbox-exec] }
    tools: [Bash, Monitor]
    # `allowed_domains` counts only in auto mode, which is turned off below.
    fields: [command, description, timeout, timeout_ms, run_in_background, allowed_domains]
    leaveField: dangerouslyDisableSandbox
    backgroundFields: [run_in_background, timeout_ms]
    hostRequest: { tool: SandboxNetworkAccess, field: host }
    insideVariable: SANDBOX_RUNTIME
    standIns:
      - .claude/.cc-writes
      - .claude/agents
      - .claude/commands
      - .claude/hooks
      - .claude/launch.json
      - .claude/loop.md
      - .claude/output-styles
      - .claude/routines
      - .claude/scheduled_tasks.json
      - .claude/settings.json
      - .claude/settings.local.json
      - .claude/skills
      - .claude/workflows
      - .git/NOTES_MERGE_WORKTREE
      - .git/branches
      - .git/config.lock
      - .git/glab-cli
      - .git/info/.claude-sandbox-noreplace
      - .git/lfs
      - .git/objects/info/.claude-sandbox-noreplace
      - .git/objects/info/alternates
      - .git/objects/info/commit-graphs
      - .git/remotes
      - .git/worktrees
      - .mcp.json
    note: >-
      Your shell commands run in a sandbox, and need no approval there. Each request to leave it interrupts the user,
      so stay inside for builds, tests, package installs and local commits. Just use the network: the user is asked
      about each new host. Leave only for what needs the user's credentials (git push), for a server that must outlive
      its command, or for git to change a read-only file, and put only that step in the command that leaves. Inside,
      the home folder and uncommitted credential files cannot be read, and only the workspace and $TMPDIR keep what is
      written. Hooks, workflows, git's config, and agent and editor settings are read-only: use your edit tools for
      those. If a command makes a new one, it is renamed to end in .set-aside, and the user is told. Empty folders with
      such names are the sandbox's stand-ins, so ignore them. `git add -A` skips them.
    settings:
      userFolder: [$CLAUDE_CONFIG_DIR/, ~/.claude]
      userFile: settings.json
      userInstructions: CLAUDE.md
      projectFiles: [.claude/settings.json, .claude/settings.local.json]
      meta: [claudeCode, options, settings]
      keep:
        - alwaysThinkingEnabled
        - attribution
        - effortLevel
        - includeCoAuthoredBy
        - language
        - model
        - outputStyle
        - permissions.deny
        - sandbox.filesystem.denyRead
        - sandbox.filesystem.denyWrite
        - sandbox.network.deniedDomains
      keepFromUser:
        - apiKeyHelper
        - autoCompactEnabled
        - autoMemoryEnabled
        - availableModels
        - awsAuthRefresh
        - awsCredentialExport
        - cleanupPeriodDays
        - customHeadersHelper
        - fallbackModel
        - forceLoginMethod
        - forceLoginOrgUUID
        - gcpAuthRefresh
        - modelOverrides
        - proxyAuthHelper
      variables:
        key: env
        keep:
          - ANTHROPIC_*
          - AWS_*
          - AZURE_*
          - CLAUDE_CODE_CLIENT_*
          - CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC
          - CLAUDE_CODE_MAX_*
          - CLAUDE_CODE_OAUTH_TOKEN
          - CLAUDE_CODE_SKIP_*_AUTH
          - CLAUDE_CODE_USE_BEDROCK
          - CLAUDE_CODE_USE_FOUNDRY
          - CLAUDE_CODE_USE_VERTEX
          - CLOUD_ML_REGION
          - DISABLE_ERROR_REPORTING
          - DISABLE_TELEMETRY
          - GOOGLE_*
          - HTTP*_PROXY
          - MAX_*_TOKENS
          - NODE_EXTRA_CA_CERTS
          - NO_PROXY
          - VERTEX_REGION_*
          - "*_TIMEOUT_MS"
    env:
      CLAUDE_ENV_FILE: "{setupScript}"
      CLAUDE_CODE_TMPDIR: "{temp}"
    meta:
      claudeCode:
        options:
          # Lists merge across settings files, so any file could take a command out of the sandbox.
          settingSources: []
          # The user's own skills, commands and subagents.
          plugins: [{ type: local, path: "{userFolder}", skipMcpDiscovery: true }]
          settings:
            disableAutoMode: disable
            sandbox:
              enabled: true
              failIfUnavailable: true
              autoAllowBashIfSandboxed: false
              filesystem:
                allowWrite: ["{writable}"]
                denyWrite: ["{readOnly}", /tmp/claude]
                allowRead: ["{readable}", "{userFolder}/skills"]
                denyRead: ["{hidden}"]
              credentials:
                envVars:
                  - { name: "{secretVariable}", mode: deny }
                  - { name: ANTHROPIC_CUSTOM_HEADERS, mode: deny }
                  - { name: CLAUDE_CODE_MESSAGING_TOKEN, mode: deny }
    # Inside Caraka's containment, root cannot mount a new /proc. Commands get the containment's own.
    asRoot:
      meta: { claudeCode: { options: { settings: { sandbox: { enableWeakerNestedSandbox: true } } } } }
  bypass:
    mode: bypassPermissions
    meta:
      claudeCode:
        options:
          allowDangerouslySkipPermissions: true
          settings:
            permissions: { ask: ["{ask}"] }
cli:
  command: claude
  env: { CLAUDE_CODE_DISABLE_FILE_MENTIONS: "1" }
  # It edits the workspace, and is refused whatever else it would have to ask for.
  args:
    - --print
    - --output-format=stream-json
    - --verbose
    - --include-partial-messages
    - --permission-mode=acceptEdits
    - --add-dir={inbox}
    - --settings
    - &settings
      disableAllHooks: true
      claudeMdExcludes: *excludes
      permissions:
        ask: ["{ask}"]
        deny: ["Read(./**/{credential})", "Read(!{notCredential})", "{deny}"]
    - --setting-sources=user
    - --append-system-prompt=If the project has a CLAUDE.md or an AGENTS.md, read it first and follow it.
  projectSettings:
    args:
      - --print
      - --output-format=stream-json
      - --verbose
      - --include-partial-messages
      - --permission-mode=acceptEdits
      - --add-dir={inbox}
      - --settings
      - *settings
  resume: ["--resume={session}"]
  output: jsonl
  read:
    - { when: { type: system, subtype: init }, session: session_id }
    - { when: { type: stream_event, parent_tool_use_id: null }, chunk: event.delta.text }
    - { when: { type: assistant }, tool: message.content.*.name }
    - { when: { type: result }, costUsd: total_cost_usd }
    - { when: { type: result, is_error: false }, answer: result }
    - { when: { type: result, is_error: true }, error: result }
    - { when: { type: result, is_error: true }, error: errors.* }
