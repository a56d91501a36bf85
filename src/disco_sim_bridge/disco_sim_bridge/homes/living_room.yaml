size: [5.5, 4.5]
start: {at: [1.25, 2.0], facing: east}
furniture:
  - {class: Sofa, at: [2.9, 4.02], facing: south}
  - {class: ArmChair, at: [5.0, 2.4], facing: west}
  - {class: CoffeeTable, at: [2.9, 2.45]}
  - {class: Dresser, at: [2.9, 0.27], size: [1.8, 0.5, 0.7]}
  - {class: Drawer, at: [2.45, 0.3], raised: 0.45}
  - {class: Drawer, at: [3.35, 0.3], raised: 0.45}
  - {class: Television, at: [2.9, 0.15]}
  - {class: SideTable, at: [1.3, 4.25], facing: south}
  - {class: FloorLamp, at: [4.5, 4.15]}
  - {class: Shelf, at: [0.15, 1.5], facing: east}
  - {class: Ottoman, at: [4.9, 1.0], facing: west}
  - {class: GarbageCan, at: [0.3, 0.3]}
  - {class: HousePlant, at: [0.3, 4.2]}
  - {class: Window, at: [0.03, 3.0], facing: east}
  - {class: Painting, at: [2.9, 4.48], facing: south}
objects:
  - {class: Box, on: CoffeeTable}
  - {class: Laptop, on: [Sofa, CoffeeTable]}
  - {class: Pillow, on: [Sofa, ArmChair], count: 2}
  - {class: RemoteControl, on: [CoffeeTable, SideTable, Dresser]}
  - {class: Newspaper, on: [Sofa, Ottoman]}
  - {class: Book, on: [Sofa, Ottoman, SideTable]}
  - {class: KeyChain, on: [SideTable, Dresser]}
  - {class: CreditCard, on: [CoffeeTable, Dresser], count: 2}
  - {class: Watch, on: [SideTable, Drawer]}
  - {class: Vase, on: [Shelf, Dresser]}
  - {class: Statue, on: Shelf}
