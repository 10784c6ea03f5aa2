name: theorycheck
description: Grades a repository's readings against its formulas, with a release binary of theorycheck.

inputs:
  version:
    description: The tag of the release to use. By default it is the one after @ in `uses`.
  directory:
    description: The folder that holds validate.toml.
    default: .
  fail-on:
    description: What turns the run red, in place of the config's level.
  page:
    description: A file to write the web page to. The workbench, theorycheck.html, is put beside it.

runs:
  using: composite
  steps:
    - shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
        VERSION: ${{ inputs.version || github.action_ref }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        DIRECTORY: ${{ inputs.directory }}
        FAIL_ON: ${{ inputs.fail-on }}
        PAGE: ${{ inputs.page }}
      run: bash "$GITHUB_ACTION_PATH/action/check"
