// Commands that are known to do harm, grouped by reason (a key in texts.ts). They are looked up only for a command
// that its usage line does not cover. Each line is one pattern, and each of its words lists alternatives with `|`:
//
//   git reset --hard   a program, then regular expressions that must each match a different argument
//   git branch -D      a short flag also matches in a group such as `-fD`, and a long flag with `=value`
//   env $              the program has no arguments, or only `-0`, `-p` or `-x`
//
// If the first expression starts with a letter, it must match the subcommand.

export const dangerousCommands = {
  deletesFiles: `
    rm|unlink|shred|srm|trash|trash-put|rimraf|del-cli|truncate|dd|wipefs|mkfs|mke2fs|fdisk|parted|blkdiscard
    find -delete|-fprint.*|-fls
    pytest --basetemp
    rsync|tar --del.*|--remove-.*
    git rm
    diskutil erase.*|partition.*`,
  deletesData: `
    dropdb|dropuser|pg_restore|mongorestore
    redis-cli|valkey-cli [fF][lL][uU][sS][hH].*|del|DEL
    docker|podman rm|rmi
    docker|podman system|volume|image|container|network|builder|compose rm|prune
    prisma db push`,
  discardsWork: `
    git reset --ha.*|--me.*|--k.*
    git clean|restore|checkout-index|read-tree
    git checkout|switch -f|--f.*|--discard-changes|--ours|--theirs|-p|--patch
    git stash drop|clear
    git worktree remove
    git submodule deinit|-f|--force
    git merge|cherry-pick|revert|am --abort|--skip`,
  rewritesHistory: String.raw`
    git rebase|filter-branch|filter-repo|update-ref|replace|prune
    git commit --am.*
    git branch -d|-D|-f|-M|-C|--del.*|--force
    git tag -d|-f|--del.*|--force
    git checkout|switch -B|-C
    git reflog expire|delete
    git gc --prune
    git fetch|pull \+.*|[\w./*-]*:[\w*][\w./*-]*|-P|--prune-tags|-f|--force|--update-head-ok|--refmap`,
  pushes: `
    git push|send-pack
    git subtree|lfs push
    git svn dcommit
    hg|jj push
    svn commit|ci`,
  publishes: `
    npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|pdm|flit|deno|lerna|changeset|vsce publish|unpublish|deprecate|yank
    npm dist-tag|owner|access add|rm|set|grant|revoke
    twine upload
    gem|docker|podman|helm|nuget push|yank
    docker|podman build|buildx --push
    gh release|gist create|upload|edit
    semantic-release|release-it|goreleaser|gh-pages`,
  deploys: `
    vercel|netlify --prod
    vercel $
    terraform|tofu|terragrunt|pulumi|cdk apply|destroy|import|taint|up
    kubectl|oc apply|create|delete|replace|patch|edit|scale|rollout|drain|cordon|set|exec|run|cp
    helm install|upgrade|uninstall|rollback
    fly|flyctl|wrangler|firebase|serverless|sls|sam|railway|kamal|eb deploy|up|scale
    ansible|ansible-playbook
    aws|gcloud|az|gsutil|doctl .* (?:create|put|update|modify|terminate|set|run|invoke)(?:-.*)?|sync|cp|mv|rb`,
  actsAsUser: `
    gh|glab pr|mr|issue create|merge|close|reopen|comment|review|edit|ready|delete
    gh|glab repo|label|release create|edit|delete|archive|rename|fork
    gh workflow|run run|rerun|cancel|enable|disable|delete
    gh|glab api -f|-F|--field|--raw-field|--input|(?:-X|--method=)?(?:POST|PUT|PATCH|DELETE|post|put|patch|delete)
    git send-email
    mail|mailx|sendmail|mutt`,
  sendsData: `
    ssh|scp|sftp|ftp|telnet|nc|ncat|netcat|socat|rclone|ngrok|cloudflared
    rsync .* [^/]+:.*
    curl -d|-F|-T|-K|--data.*|--form.*|--json|--upload-file|--config|-X(?:P|DELETE).*
    curl -X|--request POST|PUT|PATCH|DELETE
    wget --post-.*|--body-.*|--method`,
  runsAsAdmin: `
    sudo|sudoedit|doas|su|pkexec|runuser|chroot|nsenter
    docker|podman run|create|exec --privileged|-v|--volume|--mount|--pid|--cap-add`,
  stopsProcesses: `
    kill|pkill|killall|kill-port|shutdown|reboot|halt|poweroff
    fuser -k
    systemctl|launchctl|pm2|supervisorctl|docker|podman stop|restart|kill|delete|unload|bootout
    service .* stop|restart
    docker-compose down|stop|kill
    docker|podman compose down|stop|kill`,
  changesMachine: `
    apt|apt-get|dnf|yum|apk|zypper|brew|port|snap|pipx install|add|upgrade|remove|purge|uninstall
    gem|cargo|go|make install|uninstall
    dpkg|rpm|pacman -i|-r|-P|-S|-R|-U
    npm|pnpm|yarn|bun install|i|add|uninstall|remove|update -g|--global
    npm|pnpm|yarn link|global
    npm|pnpm|yarn|pip|pip3 config set|delete|edit
    systemctl|launchctl start|enable|disable|mask|load|bootstrap
    defaults write|delete
    crontab|mount|umount|iptables|nft|ufw|useradd|userdel|usermod|chsh|modprobe|swapoff
    sysctl -w`,
  changesAccess: 'chmod|chown|chgrp|chattr|setfacl',
  changesGit: String.raw`
    git config (?!user\.)[\w-]+\.\S+ [^-].*|--unset.*
    git config -e|--edit|edit|unset
    git -c|--config-env (?!color\.|user\.|advice\.|commit\.|init\.|core\.quotepath|core\.pager=cat$)\w+\.\S+=.*
    git remote add|set-url|remove|rm|rename
    git .* --upload-pack|--receive-pack|--exec|ext::.*
    git ls-remote|clone -u
    husky|lefthook|pre-commit install|init`,
  usesCredentials: String.raw`
    printenv $
    printenv .*(?:TOKEN|SECRET|PASSW|KEY|CREDENTIAL).*
    env|set|export|declare|typeset $
    ps [a-zA-Z]*e[a-zA-Z]*
    ps -E|-[a-z]*(?:e[a-z]*x|x[a-z]*e)[a-z]*|.*environ.*
    curl|wget .*(?:169\.254\.\d|metadata\.google).*
    git config -l|--list|list|--get-regexp
    jq|gh (?:.*[^.\w])?(?:env|ENV)\b.*
    gh|glab|gcloud auth|secret|secrets|ssh-key
    git credential.*
    npm|pnpm|yarn|docker|podman|az login|logout|adduser|token
    aws configure|secretsmanager|sso
    kubectl|oc .* secrets?(?:/.*)?|--raw
    security|secret-tool|pass|op|vault|passwd|ssh-add|ssh-keygen|gpg`,
  hiddenCode: 'rg --pre',
  controlsCaraka: 'caraka',
};

/** Words that mark the name of a task, script, subcommand or tool as dangerous, such as `deploy` in `build:deploy`. */
export const dangerousWords = {
  namedToDelete: `clean cleanup delete destroy downgrade drop erase flush migrate nuke prune purge remove reset rm
    rollback seed teardown truncate uninstall wipe`,
  namedToDeploy: 'deploy publish push release ship upload',
  namedToStop: 'down kill terminate',
};

/** Patterns for harmful code or SQL that a command passes to another program, as with `python -c` or `psql -c`. */
export const dangerousCode = {
  deletesFiles: /\b(?:rmtree|unlink(?:Sync)?|rm(?:dir)?Sync|removeSync|rm_rf?|os\.remove|File\.delete)\b|\.rm(?=\()/,
  deletesData:
    /\b(?:drop\s+(?:table|database|schema)|truncate\s+table|delete\s+from|update\s+\S+\s+set|dropDatabase|deleteMany)\b/i,
  stopsProcesses: /\b(?:os|process)\.kill/i,
  usesCredentials: /\b(?:process\.env|os\.environ)(?![.[\w])/,
};

/** The name of a variable that probably holds a credential. */
export const secretVariable = /TOKEN|SECRET|PASSW|CREDENTIAL|(?:API|ACCESS|PRIVATE)_?KEY|DATABASE_URL/;
