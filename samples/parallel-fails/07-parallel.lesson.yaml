title: "Parallel: the join, and one failure stopping the rest"
steps:
  - start: {sample: parallel-math}
    say: A Parallel with two branches, Add and Subtract. Its input is `[3, 2]`.
    ask: What does Subtract get as its input?
    choices: [The first number, The second, The whole array]
    answer: The whole array
    do: [s, s]
    check:
      selected: Subtract
      input Add: [3, 2]
      input Subtract: [3, 2]
    then: Every branch gets the whole input. To split an array among workers, use a Map.

  - say: Let both branches finish.
    do: [c]
    check:
      output: [5, 1]
    then: The output is `[5, 1]`, an array with one result for each branch.

  - start: {sample: parallel-fails, mocks: in-stock.mocks.json, slow: "Check stock,seconds=30"}
    say: Here the first branch, Check stock, takes 30 seconds. The second takes about 20.
    ask: Whose result comes first in the output?
    choices: [Check stock's, Confirm's]
    answer: Check stock's
    do: [c, "2"]
    check:
      view: Table
      output: [{inStock: true}, {confirmed: true}]
      ends Confirm: {above: 20, below: 21}
      begins Ready: {above: 30, below: 31}
    then: >
      Results come in the order of the branches, whichever ends first. The Parallel
      waits for the slowest, so Ready begins after 30 seconds, not 20 or 50.

  - start: {sample: parallel-fails}
    say: This time Check stock fails at once, while the other branch waits in Cool off.
    ask: Will Confirm be called?
    choices: ["Yes", "No"]
    answer: "No"
    do: [c]
    check:
      status: FAILED
      error: Stock.Unavailable
      seconds: {below: 1}
      outcome Cool off: aborted
      calls Confirm: 0
    then: >
      One failure fails the Parallel, under the branch's own error name, and stops
      the other branches where they stand (`⊘`).
    inferred: the Wait's own abort event is reported by others; no recording shows it.

  - start: {sample: parallel-fails, mocks: in-stock.mocks.json, fail: "Confirm,error=Mail.Down"}
    prepare: [c]
    say: In this run Check stock had finished before Confirm failed. You redrive it.
    ask: Will Check stock be called again?
    choices: ["Yes", "No"]
    answer: "No"
    do: [R, enter, c, "4"]
    check:
      view: Calls
      redrives: 1
      output: [{inStock: true}, {confirmed: true}]
      calls Check stock: 1
      calls Confirm: 2
      visits Cool off: 1
    then: >
      Check stock has one call: a finished branch keeps its result for the join. The
      other resumed at Confirm, without waiting again.

  - start:
      stub: true
      fail: Pack,error=Box.Missing
      machine:
        StartAt: Prepare
        States:
          Prepare:
            Type: Parallel
            Branches:
              - StartAt: Pack
                States:
                  Pack: {Type: Task, Resource: "arn:aws:lambda:us-east-1:123456789012:function:pack", End: true}
            Catch: [{ErrorEquals: [States.ALL], Next: Apologise}]
            End: true
          Apologise: {Type: Pass, End: true}
    say: Pack will fail inside its branch. Its handler, Apologise, is outside the Parallel.
    ask: Which Catch can lead there?
    choices: [One on Pack, One on the Parallel, Either]
    answer: One on the Parallel
    do: [c]
    check:
      outcome Pack: failed
      outcome Prepare: caught
      visits Apologise: 1
    then: >
      A branch can't transition out of itself: AWS refuses a `Next` that names a
      state outside it. The branch fails, and the Parallel's Catch takes the error.
      The exercise `fix-branch-exit` has the refusal.
advice: >
  Any branch can be stopped between two of its states, so do not count on it to
  reach its own clean-up. If a branch is optional, catch its errors inside it, and
  return a result that says so. Try it: `--fail` each branch's first Task.
