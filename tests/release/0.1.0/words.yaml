clients: [2.1.240, 2.1.246, 2.1.247, 2.1.248, 2.1.251, 2.1.257, 2.1.259, 2.1.260, 2.1.261, 2.1.268, 2.1.269, 2.1.271,
  2.1.274, 2.1.277, 2.1.280, 2.1.281, 2.1.284, 2.1.285, 2.1.286, 2.1.288, 2.1.290, 2.1.293, 2.1.295, 2.1.300, 2.1.301,
  2.1.302, 2.1.304, 2.1.314, 2.1.317, 2.1.327, 2.1.330, 2.1.331, 2.1.333, 2.1.334, 2.1.339, 2.1.340, 2.1.345, 2.1.347,
  2.1.353, 2.1.358]
reasons: [session_start, nested_traversal, path_glob_match, include, compact, listed, invoked, preloaded, system_prompt,
  hook_output, missing, not_a_file, unreadable, empty, too_large, refused_extension, not_a_rule, nul_in_import, duplicate,
  link_leaves_folder, too_many_hops, outside_import, bad_first_character, trailing_punctuation, hidden_by_html, excluded,
  denied, switched_off, main_checkout, blocked_by_claude_md, not_supported, invalid, waiting, no_match, already_loaded,
  seen_by_model, no_trigger, call_failed, malformed, not_installed, not_a_skill, shadowed, not_listed, squeezed_out, asleep,
  woken, forked, hook_silent, over_cap, not_among_newest, only_named, no_room, dropped]
codes:
  import-missing: error
  import-wrong-base: error
  import-punctuation: error
  import-space: error
  import-first-character: error
  import-extension: warning
  import-too-deep: error
  import-outside: warning
  import-in-html: error
  import-accidental: warning
  import-loads-early: warning
  import-index: note
  unknown-rule-key: warning
  broken-frontmatter: error
  paths-ignored: warning
  rule-extension: warning
  rule-link-skipped: warning
  rule-index-file: warning
  pattern-never-matches: error
  pattern-matches-nothing: warning
  pattern-any-depth: note
  misnamed-file: warning
  agents-md-not-loaded: warning
  file-skipped: error
  not-utf-8: error
  text-in-frontmatter: warning
  unclosed-comment: warning
  long-file: warning
  repeated-paragraph: warning
  identical-stubs: note
  invalid-settings: error
  exclude-matches-nothing: warning
  memory-cut: error
  memory-near-cutoff: warning
  memory-broken-link: warning
  memory-unindexed: warning
  memory-stale-path: note
  memory-relative-date: note
  memory-expired: note
  skill-squeezed-out: warning
  skill-misplaced: warning
  hook-over-cap: warning
  malformed-definition: warning
  lost-in-package: warning
  differs-on-client: warning
  start-budget: error
  read-budget: error
  path-budget: error
  large-start: note
scenario steps: [start, 'read:/home/dev/proj/web/cart.ts', 'write:/home/dev/proj/web/new.ts', 'edit:/home/dev/proj/web/new.ts',
  'grep:/home/dev/proj/web', 'glob:/home/dev/proj/web', 'bash:cat new.ts', 'mention:/home/dev/proj/docs/link.md', 'prompt:Hello',
  'skill:release 1.2', 'change:/home/dev/proj/web/cart.ts', 'change:/home/dev/proj/docs/old.md', 'touch:/home/dev/proj/web/cart.ts',
  'subagent:reviewer', 'teammate:reviewer', compact, resume, clear]
