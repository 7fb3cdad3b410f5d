ctxsim:
  attributes: [Context, CtxsimError, Event, Item, Session, Step]
  methods:
    Bash: command
    Change: path, text
    Clear: ''
    Compact: ''
    Edit: path, old=None, new=None
    Glob: path
    Grep: path
    Injector: name, on, notes, size, through_hook=True, min_file_size=0
    Mention: path
    Project: path='.', **options
    Prompt: text
    Read: path
    Resume: ''
    Skill: skill, arguments=''
    Subagent: type, events=()
    Teammate: type, events=()
    Touch: path
    Workload: conversations
    Write: path, text=None
ctxsim.widgets:
  methods:
    line_chart: series, *, x='', y=''
    table: records
Project:
  attributes: [CLIENTS, client, counter, folder, root]
  methods:
    at: revision
    check: '*, since=None'
    diff: other, *, progress=None
    explorer: file=None
    from_files: files, *, cwd='.', **options
    map: '*within, rule=None, progress=None'
    refresh: ''
    start: ''
    timeline: '*events'
    what_if: file=None
    with_files: files
    with_options: '*, cwd=''.'', **options'
Session:
  attributes: [context, steps]
  methods:
    apply: '*events'
    cost: turns=None, *, input, cache_write=None, cache_read=None
    records: ''
    why: path, line=None
  records: [step, event, tokens, at_least, overhead, mcp_server, instructions, hook, output_style, agent_listing, skill_listing,
    read]
Context:
  attributes: [at_least, budget, instructions, items, overhead, paths, text, tokens]
  methods:
    records: ''
  records: [kind, path, name, scope, reason, lines, tokens, cut, certain]
Step:
  attributes: [context, decisions, event, notes, subagent]
Item:
  attributes: [certain, cut, imported_by, kind, lazy, lines, name, path, reason, scope, size_known, text, tokens, wrapping]
Decision:
  attributes: [certain, chain, detail, loaded, matched, path, patterns, reason, tokens, written_patterns]
Place:
  attributes: [line, path]
Pattern:
  attributes: [line, text, written]
Budget:
  attributes: [at_least, conversation, files_read, overhead, setup, share, total, window]
  methods:
    of: items, overhead, window
Cost:
  attributes: [at_least, cached, tokens, turns, uncached]
Why:
  attributes: [certain, chain, line, loaded, loads_after, message, path, reason, remarks, verdict]
Findings:
  methods:
    records: ''
  records: [code, severity, path, line, message, tokens]
Finding:
  attributes: [also, cause, code, columns, fix, identity, line, lowered, message, path, problem, proposals, remedy, severity,
    subject, tokens]
  methods:
    each: ''
Fix:
  attributes: [edits, rename, title]
  fields: [title, edits, rename]
TextEdit:
  attributes: [column, line, new, old]
  fields: [line, column, old, new]
Proposal:
  attributes: [fix, works]
  fields: [fix, works]
CostMap:
  attributes: [client, counter, file_count, folder, groups, lazy_files, root, skills, startup, startup_by_kind, startup_tokens]
  methods:
    group_of: path
    percentile: share
    reach: path
    records: ''
  records: [path, group, tokens, loads]
Group:
  attributes: [files, items, loads, tokens]
LazyFile:
  attributes: [base, count, groups, path, patterns, reach, scope, text, tokens, written_patterns]
LazySkill:
  attributes: [entry, path, reach, tokens]
Diff:
  attributes: [after, before, changes, counter, folders, growth, moves, notes, root]
  methods:
    records: ''
  records: [folder, path, change, when, tokens_before, tokens_after, gained, lost, same_reach, kind, name, size_known]
Version:
  attributes: [client, revision]
Comparison:
  attributes: [changes, dearest_read_after, dearest_read_before, folder, growth, growth_at, is_empty, moves, other_after,
    other_before, other_changes, startup_after, startup_before]
FileChange:
  attributes: [change, gained, kind, lost, name, path, same_reach, size_known, tokens_after, tokens_before, when]
Move:
  attributes: [is_lost, on_demand, paragraphs, reach_after, reach_before, source, targets, tokens]
Paragraph:
  attributes: [line, reworded, text]
Workload:
  attributes: [conversations]
  methods:
    compare: layouts, *, progress=None
    from_commits: project, count=100, *, max_files=50
    from_transcripts: project, *transcripts
    run: project, *, progress=None
    sample: project, count=100, *, reads=3, seed=0
Footprint:
  attributes: [at_least, client, counter, median, p95, start, worst]
  methods:
    records: ''
  records: [name, events, setup, tokens, at_least]
Footprints:
  methods:
    records: ''
  records: [layout, client, counter, start, median, p95, worst, at_least]
Injector:
  attributes: [min_file_size, name, notes, 'on', size, through_hook]
Explorer:
  attributes: [client, file, launch_folder, project, session, widget]
Timeline:
  attributes: [context, events, session, step, widget]
WhatIf:
  attributes: [changes, diff, file, patch, project, widget]
  methods:
    edit: path, text
    set_budget: name, tokens
    set_paths: rule, patterns
Bash:
  attributes: [command, name, subject, tool]
  methods:
    located: folder, home
    with_paths: respell
Change:
  attributes: [name, path, subject, text]
  methods:
    located: folder, home
    with_paths: respell
Clear:
  attributes: [name, subject]
  methods:
    located: folder, home
    with_paths: respell
Compact:
  attributes: [name, subject]
  methods:
    located: folder, home
    with_paths: respell
Edit:
  attributes: [name, new, old, path, subject, tool]
  methods:
    located: folder, home
    with_paths: respell
Glob:
  attributes: [name, path, subject, tool]
  methods:
    located: folder, home
    with_paths: respell
Grep:
  attributes: [name, path, subject, tool]
  methods:
    located: folder, home
    with_paths: respell
Mention:
  attributes: [name, path, subject]
  methods:
    located: folder, home
    with_paths: respell
Prompt:
  attributes: [command, name, subject, text]
  methods:
    located: folder, home
    with_paths: respell
Read:
  attributes: [name, path, subject, tool]
  methods:
    located: folder, home
    with_paths: respell
Resume:
  attributes: [name, subject]
  methods:
    located: folder, home
    with_paths: respell
Skill:
  attributes: [arguments, name, skill, subject, tool]
  methods:
    located: folder, home
    with_paths: respell
Subagent:
  attributes: [events, name, subject, tool, type]
  methods:
    located: folder, home
    with_paths: respell
Teammate:
  attributes: [events, name, subject, tool, type]
  methods:
    located: folder, home
    with_paths: respell
Touch:
  attributes: [name, path, subject]
  methods:
    located: folder, home
    with_paths: respell
Write:
  attributes: [name, path, subject, text, tool]
  methods:
    located: folder, home
    with_paths: respell
the ctxsim fixture:
  attributes: [context, project, session]
  methods:
    apply: '*events'
    assert_exactly: '*paths'
    assert_listed: path, *more
    assert_loaded: path, *more
    assert_max_tokens: budget
    assert_no_text: phrase
    assert_not_listed: path, *more
    assert_not_loaded: path, *more
    assert_order: first, second, *more
    assert_reach: path, target, *more
    assert_snapshot: name=None, *, text=True
    assert_text: phrase
    subagent: type
    why: path, line=None
    with_files: files
    with_options: '*, cwd=''.'', **options'
