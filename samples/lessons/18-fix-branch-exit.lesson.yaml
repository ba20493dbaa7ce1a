title: "Exercise: a branch that tries to leave"
steps:
  - start: {machine: branch-exit.asl.json, stub: true, input: {traveller: ann}}
    say: >
      AWS refuses this definition. Mend it, so that if either booking fails, Apologise
      is called once, Confirm is not, and the run ends in `Trip.NotBooked`.
    fix:
      scenarios:
        - when: Both are booked
          check: {status: SUCCEEDED, effects Book hotel $.traveller: [ann], effects Book flight $.traveller: [ann], calls Confirm: 1, effects Apologise: []}
        - when: The hotel is full
          fail: Book hotel,error=Hotel.Full
          check: {error: Trip.NotBooked, calls Apologise: 1, effects Confirm: []}
        - when: The flight is full
          fail: Book flight,error=Flight.Full
          check: {error: Trip.NotBooked, calls Apologise: 1, effects Confirm: []}
      hints:
        - A branch can't transition out of itself. It can only end, or fail.
        - Move the `Catch` from Book hotel to the Parallel, Book trip.
      solution: branch-exit.solution.asl.json
    then: >
      A `Next` may name only a state of its own branch. An error leaves a branch by
      failing it, and the Parallel's Catch takes it from there.
advice: >
  The same holds for the states inside a Map. `stepback validate` finds such a
  transition before you deploy.
