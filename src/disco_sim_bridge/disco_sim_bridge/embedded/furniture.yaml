# Things that stay where they are. catalogue.py explains the notation.
ArmChair:
  is: 85 85 90 fabric receptacle
  base: box 22 100 17 83 22 48 *; box 4 96 4 96 8 36
  variants:
    - box 0 24 8 92 8 100; box 0 96 0 17 8 68; box 0 96 83 100 8 68; box 10 90 10 90 0 8 dark
    - box 0 22 10 90 8 90; cyl-y 0 24 10 90 78 100; box 0 94 2 17 8 58; box 0 94 83 98 8 58; cyl-x 0 98 0 19 50 70; cyl-x 0 98 81 100 50 70; box 10 90 10 90 0 8 wood
    - box 0 22 10 90 20 100; box 5 95 2 12 60 66 wood; box 5 95 88 98 60 66 wood; legs 5 95 2 98 0 60 wood
Bathtub:
  is: 80 170 58 enamel scenery
  base: box 0 100 0 100 0 100
BathtubBasin:
  is: 66 150 42 enamel receptacle basin
  base: tray 0 100 0 100 0 100 *
  variants:
    - cyl 46 54 8 12 0 2.5 metal
    - cyl 45 55 48 52 0 2.5 dark
Bed:
  is: 205 145 92 fabric receptacle
  base: box 5 97 2 98 30 62 *; box 3 99 0 100 10 32 wood; legs 3 99 0 100 0 10 wood
  variants:
    - box 0 4 0 100 0 100 wood; box 5 26 1 99 32 62.3 white
    - box 0 4 0 100 0 100 trim; box 97 100 0 100 0 60 trim; box 68 90 1 99 26 62.3 trim
    - box 0 4 0 6 0 100 metal; box 0 4 94 100 0 100 metal; box 0 3 0 100 86 94 metal; box 5 20 1 99 32 62.3 white
Blinds:
  is: 3 90 20 pale scenery hung
  base: box 0 100 0 100 0 100
Cabinet:
  is: 55 50 72 joinery receptacle door
Cart:
  is: 45 75 85 metal receptacle
  base: box 0 100 0 100 96 100 *; box 0 100 0 100 14 18; legs 0 100 0 100 8 96; ball 0 16 0 10 0 9 dark; ball 84 100 0 10 0 9 dark; ball 0 16 90 100 0 9 dark; ball 84 100 90 100 0 9 dark
  variants:
    - box 0 100 0 100 54 57
    - box 0 100 0 3 80 84 trim; box 0 100 97 100 80 84 trim
Ceiling:
  is: 400 400 10 pale scenery
  base: box 0 100 0 100 0 100
Chair:
  is: 50 46 92 wood scenery
  base: box 4 96 2 98 45 50; legs 4 96 2 98 0 45; box 2 10 2 12 50 100; box 2 10 88 98 50 100
  variants:
    - box 2 9 12 88 88 100; box 3 8 28 38 50 88; box 3 8 62 72 50 88
    - box 2 10 12 88 72 98 trim
CoffeeMachine:
  is: 36 28 40 metal receptacle switch sits
  base: box 0 100 8 92 0 8 *; box 0 42 8 92 8 100; cyl 60 76 40 60 58 70 dark
  variants:
    - box 0 88 8 92 70 100; box 88 90 25 75 78 92 dark; box 48 96 18 82 8 9 dark; box 88 91 78 86 80 90 glow
    - cyl 25 95 8 92 68 96 dark; box 42 44 20 80 20 60 dark; box 0 60 8 92 92 100; box 42 45 80 88 55 64 glow
CoffeeTable:
  is: 65 115 44 wood receptacle
  base: box 0 100 0 100 90 100 *
  variants:
    - legs 3 97 2 98 0 90
    - legs 8 92 6 94 0 90 metal; box 8 92 6 94 80 90 metal
    - box 5 95 3 7 0 90; box 5 95 93 97 0 90
CounterBody:
  is: 60 200 86 joinery scenery
  base: box 0 100 0 100 10 100; box 0 100 0 100 0 10 dark
CounterTop:
  is: 62 200 4 stone receptacle raised=86
  variants:
    - box 0 100 0 100 45 100 *; box 0 100 0 100 0 45 trim
    - box 0 100 0 100 20 100 *; box 0 100 0 100 0 20 dark
Curtains:
  is: 10 90 210 fabric scenery hung
  base: cyl 0 100 0 16 0 100; cyl 0 100 84 100 0 100; cyl-y 30 70 0 100 98 100 metal
Desk:
  is: 65 140 78 wood receptacle
  base: box 0 100 0 100 95 100 *
  variants:
    - box 2 98 0 3 0 95; box 2 98 97 100 0 95; box 2 6 3 97 50 95
    - legs 2 98 1 99 0 95 metal; box 2 6 3 97 70 95
    - box 2 98 0 3 0 95 trim; box 2 98 97 100 0 95 trim; box 2 6 3 97 20 30 trim
DeskLamp:
  is: 26 26 44 any switch sits
  variants:
    - cyl 22 78 22 78 0 5; cyl 45 55 45 55 5 60 metal; cyl 0 100 0 100 56 100 glow 100/60
    - ball 22 78 22 78 0 48; cyl 45 55 45 55 45 60 metal; cyl 4 96 4 96 56 100 glow
    - cyl 10 80 15 85 0 5; cyl 22 32 45 55 5 88; box 22 65 46 54 86 91; cyl 35 100 18 82 62 100 glow 100/35
DiningTable:
  is: 90 145 77 wood receptacle
  base: box 0 100 0 100 95 100 *
  variants:
    - legs 4 96 3 97 0 95; box 5 95 4 96 86 95
    - cyl 42 58 44 56 4 95; cyl 25 75 30 70 0 4
    - legs 10 90 8 92 0 95 metal
Drawer:
  is: 45 45 16 joinery receptacle slides
Dresser:
  is: 50 130 92 wood receptacle
  base: box 0 100 0 100 96 100 *
  variants:
    - box 0 97 1 99 0 96
    - box 0 97 1 99 8 96; legs 2 95 2 98 0 8 dark
Faucet:
  is: 22 22 26 metal switch sits
  base: cyl 82 96 44 56 -45 72 water on
  variants:
    - cyl 4 24 41 59 0 92; cyl-x 4 100 42 58 82 100; cyl 80 98 42 58 68 90; cyl 2 28 0 24 0 50; cyl 2 28 76 100 0 50
    - box 2 30 36 64 0 80; box 2 100 39 61 66 82; box 8 55 44 56 90 100 off; box 8 22 44 100 90 100 on; cyl 10 24 44 56 80 92; box 0 32 0 100 0 10; cyl 4 28 0 20 10 42; cyl 4 28 80 100 10 42
    - cyl 0 30 35 65 0 70 main 100/65; cyl-x 10 100 40 60 62 84; ball 0 30 35 65 72 100; cyl-y 6 26 0 100 14 36
Floor:
  is: 400 400 10 floor scenery
  base: box 0 100 0 100 0 100
FloorLamp:
  is: 45 45 175 metal switch
  base: cyl 18 82 18 82 0 2; cyl 46 54 46 54 2 82
  variants:
    - cyl 0 100 0 100 78 100 glow 100/62
    - cyl 6 94 6 94 76 100 glow; ball 40 60 40 60 38 44
    - cyl 0 100 0 100 80 100 glow 35/100
Fridge:
  is: 70 80 182 metal receptacle door
GarbageCan:
  is: 32 36 46 any receptacle basin
  variants:
    - tray 0 100 0 100 0 86 *; box -1 3 -1 101 80 87 trim; box 97 101 -1 101 80 87 trim
    - cup 0 100 0 100 1 86 main 92/100; cyl 5 95 5 95 0 4 dark *; ring -1 101 -1 101 80 87 trim
    - cup 0 100 0 100 1 86; cyl 2 98 2 98 0 4 dark *; ring -1 101 -1 101 0 12 dark
HandTowelHolder:
  is: 5 17 20 metal scenery hung
  base: ring-x 40 70 0 100 0 85; ball 0 100 38 62 78 100
HousePlant:
  is: 34 34 62 any scenery sits
  base: cyl 25 75 25 75 0 30 main 70/100; cyl 47 53 47 53 30 70 wood
  variants:
    - ball 15 60 30 75 42 66 leaf; ball 45 90 20 60 55 78 leaf; ball 30 70 40 85 72 100 leaf
    - ball 42 58 38 50 25 100 leaf; ball 25 42 45 60 25 82 leaf; ball 56 74 48 64 25 88 leaf
LaundryHamper:
  is: 42 52 70 fabric scenery
  base: box 3 97 3 97 0 92; box 0 100 0 100 92 100 trim
LightSwitch:
  is: 2 12 14 pale scenery hung raised=125
  base: box 0 60 0 100 0 100; box 60 100 38 62 30 70 white
Microwave:
  is: 38 58 34 metal receptacle door switch sits
Mirror:
  is: 4 55 85 wood scenery hung raised=110
  base: box 0 80 0 100 0 100; box 80 100 5 95 4 96 glass
Ottoman:
  is: 52 80 43 fabric receptacle
  base: box 0 100 0 100 62 100 *
  variants:
    - box 2 98 2 98 14 62; legs 5 95 4 96 0 14 wood
    - box 3 97 3 97 0 62 trim
Painting:
  is: 4 85 70 wood scenery hung raised=125
  base: box 0 80 0 100 0 100; box 80 90 6 94 7 93 trim
  variants:
    - ball 80 100 20 55 30 75 leaf; box 80 96 55 85 15 45 cream
    - box 80 96 6 94 7 40 leaf; ball 80 100 60 80 55 82 yellow
Safe:
  is: 45 45 50 dark receptacle door sits
Shelf:
  is: 30 80 2 wood receptacle raised=100
  variants:
    - box 0 100 0 100 40 100 *; box 0 100 0 100 0 40 trim
    - box 0 100 0 100 15 100 *; box 0 100 0 100 0 15 dark
ShelvingUnit:
  is: 35 90 150 wood scenery
  base: legs 0 100 0 100 0 100
ShowerCurtain:
  is: 30 40 190 fabric scenery
  base: cyl 20 80 0 40 0 100; cyl 20 80 30 70 0 100; cyl 20 80 60 100 0 100
ShowerGlass:
  is: 5 100 195 glass scenery
  base: box 0 100 0 100 0 20; box 0 100 0 100 98 100 metal; legs 0 100 0 100 20 98 metal
ShowerHead:
  is: 25 12 100 metal scenery hung raised=110
  base: cyl 0 12 40 60 0 98; cyl-x 0 80 40 60 96 99; cyl 55 100 0 100 92 96
SideTable:
  is: 40 55 66 wood receptacle
  base: box 0 100 0 100 95 100 *
  variants:
    - legs 3 97 3 97 0 95; box 4 94 4 96 84 95
    - legs 2 98 2 98 0 95 metal
    - box 3 97 0 5 0 95; box 3 97 95 100 0 95
Sink:
  is: 48 62 18 enamel scenery
  base: box 0 100 0 100 0 100
SinkBasin:
  is: 38 55 16 enamel receptacle basin raised=74
  base: tray 0 100 0 100 0 100 *
  variants:
    - cyl 43 57 45 55 0 5 dark
    - cyl 22 38 45 55 0 5 metal; cyl 26 34 47 53 0 6 dark
Sofa:
  is: 90 210 90 fabric receptacle
  base: box 24 100 8 49.6 26 48 *; box 24 100 50.4 92 26 48 *; box 4 97 3 97 7 36; box 8 92 4 96 0 7 dark
  variants:
    - box 0 25 3 97 7 100; box 0 97 0 8 7 68; box 0 97 92 100 7 68
    - box 0 18 3 97 7 92; box 12 28 9 49 48 100 trim; box 12 28 51 91 48 100 trim; box 0 95 1 8 7 60; box 0 95 92 99 7 60; cyl-x 0 98 0 9 52 72; cyl-x 0 98 91 100 52 72
    - box 0 25 0 100 7 86; cyl-y 0 26 0 100 74 100; box 0 97 0 8 7 56 wood; box 0 97 92 100 7 56 wood
Stool:
  is: 34 34 70 wood scenery
  base: cyl 0 100 0 100 92 100; legs 14 86 14 86 0 92
Stove:
  is: 60 70 90 metal scenery
  base: box 0 100 0 100 8 62; box 0 100 0 100 62 78 dark; box 0 100 0 100 78 100; box 0 100 0 100 0 8 dark
StoveBurner:
  is: 21 21 2.5 dark receptacle sits
  base: cyl 0 100 0 100 0 60 *
  variants:
    - box 0 100 46 54 60 100 metal; box 46 54 0 100 60 100 metal; cyl 32 68 32 68 60 85 metal
    - ring 10 90 10 90 60 100 metal; ring 25 75 25 75 60 100 metal; cyl 42 58 42 58 60 100 metal
StoveKnob:
  is: 6 6 6 dark scenery
  base: ball 15 85 15 85 15 85
Television:
  is: 20 105 72 dark scenery sits
  base: box 40 58 0 100 12 100; box 58 60 3 97 16 96 dark; box 42 56 45 55 2 12; box 10 90 32 68 0 3
Toaster:
  is: 30 18 20 metal scenery sits
  base: box 4 96 4 96 0 98; box 15 85 22 40 98 100 dark; box 15 85 60 78 98 100 dark; box 96 100 40 60 55 65 dark
Toilet:
  is: 75 48 88 enamel receptacle
  base: box 0 30 2 98 95 100 *; box 2 28 5 95 45 95; cyl 28 100 6 94 20 46 main 62/100; cyl 20 84 22 78 0 24
  variants:
    - cyl 30 100 6 94 46 50 white *; box 28 31 12 26 82 86 metal
    - cyl 30 100 6 94 46 49 trim *; cyl 44 88 24 76 46 49.5 glass; cyl 10 20 43 57 100 101 metal
ToiletPaperHanger:
  is: 10 22 7 metal receptacle hung raised=75
  base: cyl-y 55 85 0 100 30 70 *
  variants:
    - box 0 85 0 10 25 75; box 0 85 90 100 25 75
    - cyl-x 0 15 0 32 0 100; cyl-x 0 85 10 22 30 70
TowelHolder:
  is: 10 65 4 metal scenery hung raised=120
  base: cyl-y 65 95 0 100 15 85; box 0 90 0 4 0 100; box 0 90 96 100 0 100
TVStand:
  is: 50 120 65 wood receptacle
  base: box 0 100 0 100 94 100 *; box 0 100 0 3 0 94; box 0 100 97 100 0 94; box 0 4 3 97 0 94
Wall:
  is: 10 400 260 wall scenery
  base: box 0 100 0 100 4 100; box 0 100 0 100 0 4 trim
Window:
  is: 6 110 120 pale scenery hung raised=95
  base: box 0 70 0 100 0 100; box 70 80 5 48 5 95 sky; box 70 80 52 95 5 95 sky
