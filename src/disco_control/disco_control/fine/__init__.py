"""Fine control: a policy that takes the last few steps to a target by what it sees."""
