id: cline
name: Cline
verified: asking
detect: cline
signIn: cline auth
settingsFiles: [.cline]
phoneNote: true
acp:
  command: cline
  args: [--acp, --auto-approve, "false"]
  package: cline@3.0.76
  asksPermission: true
  modes: [act]
  env:
    # Otherwise a shared daemon, outside containment, may run the session.
    CLINE_SESSION_BACKEND_MODE: local
    # Subagents never ask, and only this file can switch their tools off. It replaces the user's global-settings.json.
    CLINE_GLOBAL_SETTINGS_PATH: "{caraka}/presets/agents/files/cline-settings.json"
  overriddenBy:
    # A repository's hooks and plugins always run.
    - .cline
    - .clinerules/hooks
    - .clinerules/plugins
    - .agents/plugins
    # Each subagent defined here gets a tool under its own name, which the settings file cannot list.
    - ~/.cline/agents
    - $CLINE_DIR/agents
    # With the user's settings replaced, the plugins that they switched off would run.
    - ~/.cline/data/settings/global-settings.json#disabledPlugins
    - ~/.cline/data/settings/global-settings.json#disabledAgentPlugins
    - $CLINE_DIR/data/settings/global-settings.json#disabledPlugins
    - $CLINE_DIR/data/settings/global-settings.json#disabledAgentPlugins
    - $CLINE_DATA_DIR/settings/global-settings.json#disabledPlugins
    - $CLINE_DATA_DIR/settings/global-settings.json#disabledAgentPlugins
