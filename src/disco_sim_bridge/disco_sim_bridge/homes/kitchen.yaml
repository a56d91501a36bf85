example: put a heated apple in the bin
size: [4.5, 4.0]
start: {at: [2.0, 1.75], facing: north}
furniture:
  - {class: CounterTop, at: [1.7, 3.69], facing: south, size: [3.4, 0.62, 0.04]}
  - {class: SinkBasin, at: [1.6, 3.64], facing: south}
  - {class: Faucet, at: [1.6, 3.87], facing: south, raised: 0.9}
  - {class: Window, at: [1.6, 3.97], facing: south, raised: 1.25, size: [1.1, 0.06, 0.9]}
  - {class: Microwave, at: [2.85, 3.7], facing: south}
  - {class: Toaster, at: [0.3, 3.78], facing: east}
  - {class: Cabinet, at: [2.35, 3.665], facing: south, raised: 0.1}
  - {class: Cabinet, at: [1.6, 3.665], facing: south, raised: 0.1, size: [0.5, 0.55, 0.6]}
  - {class: Drawer, at: [2.95, 3.615], facing: south, raised: 0.68}
  - {class: Fridge, at: [3.9, 3.64], facing: south}
  - {class: CounterTop, at: [0.31, 1.2], facing: east, size: [2.2, 0.62, 0.04]}
  - {class: StoveBurner, at: [0.42, 1.0]}
  - {class: StoveBurner, at: [0.42, 1.35]}
  - {class: CoffeeMachine, at: [0.26, 2.05], facing: east}
  - {class: DiningTable, at: [3.3, 0.75]}
  - {class: Chair, at: [2.3, 0.6], facing: east}
  - {class: GarbageCan, at: [4.28, 2.1], facing: west}
  - {class: Painting, at: [3.3, 0.02]}
objects:
  - {class: Pot, on: StoveBurner}
  - {class: Pan, on: StoveBurner}
  - {class: Apple, on: [CounterTop, DiningTable], count: 2}
  - {class: Bread, on: [CounterTop, DiningTable]}
  - {class: Tomato, on: [CounterTop, DiningTable], count: 2}
  - {class: Potato, on: [CounterTop, DiningTable]}
  - {class: Lettuce, on: [Fridge, DiningTable]}
  - {class: Egg, on: Fridge}
  - {class: Knife, on: [CounterTop, DiningTable]}
  - {class: Fork, on: [CounterTop, DiningTable]}
  - {class: Spoon, on: [CounterTop, DiningTable]}
  - {class: Spatula, on: [CounterTop, Drawer]}
  - {class: Mug, on: [CounterTop, DiningTable]}
  - {class: Cup, on: [CounterTop, Cabinet]}
  - {class: Bowl, on: [CounterTop, DiningTable]}
  - {class: Plate, on: [CounterTop, DiningTable]}
  - {class: DishSponge, on: CounterTop}
  - {class: SoapBottle, on: CounterTop}
  - {class: SaltShaker, on: DiningTable}
  - {class: PepperShaker, on: DiningTable}
