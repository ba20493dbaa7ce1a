title: "A tour: step, inspect, go back, inject, redrive"
steps:
  - start: {sample: orders}
    say: >
      This is an order workflow, paused in its first state. It runs here, with
      mocked Tasks, and writes the history that AWS would. Press the keys shown
      below; the lesson's own are on this panel's top edge. First, step one state.
    do: [s]
    check:
      selected: Anything to buy?
      calls Load cart: 1
      print $.cart.total: 74.5
    then: >
      Load cart was called, and the run waits in the Choice. On the left the
      graph marks the path taken. On the right is the selected state's input,
      which now holds the cart.

  - say: "`:print` evaluates a path, an intrinsic function or JSONata at the cursor."
    do: [":print $.cart.total"]
    check:
      message: {has: "74.5"}
    then: >
      The cart comes to 74.5, as the line below says. You can leave the lesson's
      path at any time and look around: `u` undoes your keys, `p` goes back a
      step and `i` puts this panel aside.

  - say: The cart has three lines, and a Map reserves each. Predict first, with a digit.
    ask: By the end of the run, how many times will Reserve stock have been called?
    choices: [1, 2, 3]
    answer: 3
    fact: calls Reserve stock
    do: [c, "4"]
    check:
      status: SUCCEEDED
      view: Calls
    then: >
      Once for each line. This view is the ledger of every call. The keys `1` to
      `4` switch between Graph, Table, Events and Calls.

  - prepare: ["1"]
    say: "Time runs both ways. `S` steps back, and `C` runs back to a breakpoint or the start."
    ask: If you go back to Charge card, is the card charged again?
    choices: ["Yes", "No"]
    answer: "No"
    do: [":break Charge card", C]
    check:
      selected: Charge card
      cursor: TaskStateEntered
      calls Charge card: 1
    then: >
      Going back only moves a cursor over the events: see the event number in the
      header. The screen shows the run as it was just before the charge.

  - say: >
      Now change the past: make Charge card fail, and run on. `f` opens a form,
      filled in with the error `Gateway.Busy`. The command `:fail` does the same.
    do: [f, enter, c]
    check:
      status: FAILED
      faults: {has: state=Charge card}
      forks: {above: 1}
    then: >
      Acting in the past forks the run, and `F` still lists the one that
      succeeded. In this fork the charge has failed, and with it the order.

  - say: >
      In the lesson's run, Charge card failed with `Gateway.Busy`. It has both a
      Retry and a Catch. Ask why neither helped.
    do: [w]
    check:
      tab: Why
      error: Gateway.Busy
      calls Charge card: 3
      visits Release stock: 0
    then: >
      The Why tab tries each retrier and catcher in turn. The retrier matched,
      and used up its two retries. The catcher names another error, so no handler ran.

  - prepare: ["5"]
    say: The gateway is back. A redrive carries on a failed execution.
    ask: Where will the redrive begin?
    choices: [At Load cart, At Charge card, After Charge card]
    answer: At Charge card
    do: [R]
    check:
      dialog: Redrive would
      plan: {has: [keep Load cart, resume Charge card]}
    then: This is its plan. States that have finished are kept. The one that failed runs again.

  - say: Confirm the redrive, and continue.
    do: [enter, c, "4"]
    check:
      status: SUCCEEDED
      redrives: {above: 0}
      calls Reserve stock: 3
      calls Charge card: {above: 3}
      view: Calls
    then: >
      The same execution has now succeeded. The card was tried a fourth time, and
      no stock was reserved twice.
advice: >
  Open your machine with `stepback debug machine.asl.json --fake`, and fail each
  Task that worries you. After a real failure, `stepback replay` opens its history
  in this screen, and `R` shows what a redrive would run. `?` lists all the keys.
