format: 1
topics:
  - name: room
    description: Size, furnishing and condition of the room
  - name: bed
    description: Comfort of the mattress, pillows and bedding
  - name: bathroom
    description: Shower, hot water, towels and toiletries
  - name: cleanliness
    description: Dirt, stains, smells and housekeeping
  - name: noise
    description: How quiet it is at night
  - name: staff
    description: How friendly and helpful the people working there are
  - name: check-in and check-out
    description: Arrival, queues at reception and departure
  - name: location
    description: How near it is to sights, shops and transport
  - name: breakfast and dining
    description: Food and drink at the hotel
  - name: price
    description: Room rates, extra fees and value for money
  - name: facilities
    description: Pool, gym, spa and shared areas
  - name: wifi
    description: Speed and reliability of the internet connection
  - name: parking
    description: Finding and paying for a place for the car
  - name: heating and air conditioning
    description: Temperature and ventilation of the room
  - name: view
    description: What can be seen from the window or balcony
