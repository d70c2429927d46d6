format: 1
topics:
  - name: pay
    description: Salary, raises and bonuses
  - name: benefits
    description: Health insurance, pension, holidays and perks
  - name: work-life balance
    description: Hours, overtime and time for family
  - name: flexibility
    description: Remote work and choice of shifts
  - name: workload
    description: Pressure, stress and staffing levels
  - name: management
    description: How supervisors and leaders treat people and run things
  - name: colleagues
    description: The people and teams that one works with
  - name: culture
    description: Values, politics and atmosphere of the company
  - name: career growth
    description: Promotions and chances to advance
  - name: training
    description: Onboarding, mentoring and learning new skills
  - name: job security
    description: Layoffs, restructuring and stability
  - name: interesting work
    description: How meaningful or boring the tasks are
  - name: diversity and inclusion
    description: Fair treatment, discrimination and harassment
  - name: office and tools
    description: Workplace, equipment and systems
