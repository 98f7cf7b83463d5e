# The RoMADS sketch for an ATmega328P at 16 MHz. It needs gcc-avr, avr-libc and arduino-core-avr.

ARDUINO ?= /usr/share/arduino/hardware/arduino/avr
ARDUINO_CORE := $(ARDUINO)/cores/arduino
FIRMWARE := $(BUILD)/firmware
FIRMWARE_HEADERS := $(wildcard firmware/romads/*.h)
AVR_FLAGS := -mmcu=atmega328p -DF_CPU=16000000L -Os -ffunction-sections -fdata-sections \
    -I$(ARDUINO_CORE) -I$(ARDUINO)/variants/standard
AVR_CXX := avr-g++ $(AVR_FLAGS) -std=gnu++11 -fno-exceptions -fno-threadsafe-statics

# The parts of Arduino's core that the sketch uses.
ARDUINO_PARTS := hooks.c wiring.c wiring_analog.c wiring_digital.c \
    abi.cpp main.cpp HardwareSerial.cpp HardwareSerial0.cpp Print.cpp

$(FIRMWARE)/core/%.c.o: $(ARDUINO_CORE)/%.c
	@mkdir -p $(@D)
	@avr-gcc $(AVR_FLAGS) -std=gnu11 -c $< -o $@

$(FIRMWARE)/core/%.cpp.o: $(ARDUINO_CORE)/%.cpp
	@mkdir -p $(@D)
	@$(AVR_CXX) -c $< -o $@

$(FIRMWARE)/robot.o: firmware/romads/robot.c $(FIRMWARE_HEADERS)
	@mkdir -p $(@D)
	@echo "  AVR $<"
	@avr-gcc $(AVR_FLAGS) -std=c99 $(WARNINGS) -Werror -c $< -o $@

$(FIRMWARE)/sketch.o: firmware/romads/romads.ino $(FIRMWARE_HEADERS)
	@mkdir -p $(@D)
	@echo "  AVR $<"
	@$(AVR_CXX) -Wall -Wextra -Werror -include Arduino.h -x c++ -c $< -o $@

$(FIRMWARE)/romads.elf: $(FIRMWARE)/sketch.o $(FIRMWARE)/robot.o \
    $(ARDUINO_PARTS:%=$(FIRMWARE)/core/%.o)
	@avr-gcc $(AVR_FLAGS) -Wl,--gc-sections $^ -o $@

$(FIRMWARE)/romads.hex: $(FIRMWARE)/romads.elf
	@avr-objcopy -O ihex -R .eeprom $< $@

.PHONY: firmware
firmware: $(FIRMWARE)/romads.hex ## Build the RoMADS sketch for an ATmega328P
	@avr-size $(FIRMWARE)/romads.elf
