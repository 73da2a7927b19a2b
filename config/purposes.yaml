# The rules that give each ring its purpose. These are built in; to change them, copy this file and name
# the copy in the job:   purposes: {rules: my-purposes.yaml}
#
# The first rule whose conditions all hold decides, and a ring that no rule fits is `other`. A condition is a
# value, a list of values or a range {min: .., max: ..}, and never holds of a fact that is unknown.
# docs/rail-purposes.md lists the facts.
rules:
  - name: within the home city
    purpose: other
    when: {topology: same_city}

  - name: on a student ticket
    purpose: study
    when: {student_ticket: yes}
  - name: a young person's winter vacation
    purpose: study
    when: {age: {min: 17, max: 23}, nights: {min: 21}, winter_vacation: yes, destinations: {max: 2}}
  - name: a young person's summer vacation
    purpose: study
    when: {age: {min: 17, max: 23}, nights: {min: 21}, summer: yes, destinations: {max: 2}}

  - name: to the native place
    purpose: family
    when: {to_native: yes}
  - name: to one city about every month or more
    purpose: commute
    when: {repeats: {min: 10}, place_nights: {max: 6}}

  - name: weeks on the move
    purpose: business
    when: {nights: {min: 14}, destinations: {min: 3}}
  - name: a long stay over the winter festival
    purpose: family
    when: {winter_festival: yes, nights: {min: 5}}
  - name: back to where the winter festival was spent
    purpose: family
    when: {festival_place: yes, repeats: {min: 2}}

  - name: a long stay in retirement
    purpose: family
    when: {age: {min: 63}, nights: {min: 7}}
  - name: a short trip in retirement
    purpose: tourism
    when: {age: {min: 63}}
  - name: a student's other trips
    purpose: tourism
    when: {student: yes}

  - name: a frequent traveller on working days
    purpose: business
    when: {rings: {min: 6}, workday_share: {min: 0.5}}
  - name: some nights away in summer
    purpose: tourism
    when: {summer: yes, nights: {min: 3}}
  - name: on working days only
    purpose: business
    when: {days_off: 0, nights: {max: 4}}
  - name: mostly on working days, and no holiday
    purpose: business
    when: {workday_share: {min: 0.6}, holiday: no, start_weekday: {max: 4}, rings: {min: 2}}
  - name: a single ticket on a working day
    purpose: business
    when: {tickets: 1, days_off: 0, holiday: no, summer: no}

  - name: days off in a place seen before
    purpose: family
    when: {repeats: {min: 2}}
  - name: days off in several places
    purpose: tourism
    when: {destinations: {min: 2}}
  - name: days off, known not to be in the native place
    purpose: tourism
    when: {to_native: no}
  - name: a long break
    purpose: tourism
    when: {nights: {min: 5}}
  - name: a short break
    purpose: family
