title: Retry only the failed items, in a second pass
steps:
  - start: {sample: two-pass}
    say: >
      Four letters are to be sent, and two will fail. In each iteration a Catch
      turns an error into a result, with the status `failed`.
    ask: What becomes of the Map, First pass?
    choices: [It fails at the first error, It succeeds]
    answer: It succeeds
    do: [n, ":state First pass"]
    check:
      selected: First pass
      outcome First pass: succeeded
      calls Send: 4
      output First pass:
        - {to: north, status: sent}
        - {to: east, status: failed}
        - {to: south, status: sent}
        - {to: west, status: failed}
    then: >
      No iteration failed, so all four were tried. The Map's output says how each
      one went.

  - prepare: [":state Pick failed"]
    say: Pick failed filters that output with `$[?(@.status == 'failed')]`. Step past it.
    do: [s, s]
    check:
      selected: Second pass
      print $.failed[*].to: [east, west]
    then: The second Map gets east and west, and nothing else.

  - say: East goes through this time. West has no such address, and never will.
    ask: How many calls are made in all, over both passes?
    choices: [4, 6, 8]
    answer: 6
    do: [c, "4"]
    check:
      view: Calls
      calls Send: 4
      calls Resend: 2
      status: FAILED
      selected: Give up
      cause: {has: west, lacks: east}
    then: >
      Four and then two: no letter went twice. The choice between a Map's Retry and
      a second pass is one of idempotency, and sending is not idempotent. West is
      left, so the run ends in the Fail state Give up, whose cause names it.

  - say: Suppose that west's address has been put right, and you redrive.
    ask: What will the redrive run?
    choices: [Resend for west, All of Second pass, Only Give up]
    answer: Only Give up
    do: [R]
    check:
      dialog: Redrive would
      plan: {has: [keep, Second pass, fail again Give up, futile]}
    then: >
      A redrive resumes the states that were entered and never left. Resend's error
      was caught, so it was left like any other state.

  - say: AWS accepts this redrive all the same. Try it.
    do: [enter, c, "3"]
    check:
      view: Events
      status: FAILED
      redrives: {above: 0}
      events after ExecutionRedriven: [ExecutionFailed]
      calls Resend: 2
    then: >
      `ExecutionRedriven` is followed at once by `ExecutionFailed`, with no call
      between them. A Fail state can only fail again.
advice: >
  Choose for each error. Catch it, collect the failed items and start a new
  execution with those; or leave it uncaught in the last pass, so that a redrive
  has a Task to resume. `stepback redrive HISTORY --dry-run` warns when a redrive
  is futile.
