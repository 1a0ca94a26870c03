- id: selcheck
  name: selcheck
  description: Checks the LLVM tests, proofs and rules that a commit changes.
  language: system
  entry: selcheck gate --base=HEAD --quiet
  args: ['--allow=bounded,unknown,unsupported']
  files: '\.(ll|opt)$'
  pass_filenames: false
