"""A file in each language that is parsed, with the constructs that are easiest to break by leaving lines out.

Each defines `total`, in a class where the language has them, and `greet`.
"""

SAMPLES = {
    "python": '''\
"""Sums things."""
from __future__ import annotations

import os; import sys

RATES = {
    "a": 1,
    # The last has no comma.
    "b": 2
}


class Cart:
    limit = 3

    @staticmethod
    @other(1)
    async def total(
        items,  # naïve
        rate="δ😀",
    ):
    # Oddly placed.
        result = 0
        try:
            for item in items:
                result += item \\
                    * rate
        except ValueError:
            # Nothing to do.
            pass
        finally:
            note = """

            not = code
            """
        match result:
            case 0:
                return None
            case _:
                return result


# Says hello.
def greet(name):
    if name:
        print(name)
    elif name is None:
        print("nobody")
    else:
        print("you")
''',
    "javascript": """\
import { rate } from "./rates.js";

class Cart {
  async total(items) {
    let result = 0;
    for (const item of items)
      result += item * rate;
    if (result)
      log(result);
    else
      log(`none

        ${items}`);
    switch (result) {
      case 0:
        return null;
      default:
        return result;
    }
  }
}

/** Says hello. */
export const greet = (name) => {
  const words = {
    first: "hello"
    /* Before the comma. */,
    last: name,
  };
  return words; /* An end,
  of sorts. */
};
""",
    "typescript": """\
interface Item {
  price: number;
  name?: string;
}

export class Cart {
  private items: Item[] = [];

  @cached()
  // Between them.
  total(rate: number): number {
    let result = 0;
    for (const item of this.items) {
      result += item.price * rate;
    }
    return result;
  }
}

export function greet(name: string): void {
  try {
    log(name);
  } catch {
    log("you");
  }
}
""",
    "tsx": """\
export function total(items: number[]) {
  const result = items.reduce((sum, item) => sum + item, 0);
  return (
    <p>
      {/* The sum. */}
      {result}
    </p>
  );
}

const greet = (name: string) => (
  <b>{name}</b>
);
""",
    "go": """\
package shop

import (
\t"fmt"
\t"os"
)

type Cart struct {
\titems []int
\tname  string
}

// total sums the items.
func (c *Cart) total() int {
\tresult := 0
\tfor _, item := range c.items {
\t\tswitch item {
\t\tcase 0:
\t\t\tos.Exit(1)
\t\tdefault:
\t\t\tresult += item
\t\t}
\t}
\treturn result
}

func greet(name string) {
\twords := []string{
\t\t"hello",
\t\tname,
\t}
\tfmt.Println(words)
}
""",
    "rust": """\
use std::fmt;

#[derive(Debug)]
struct Cart {
    items: Vec<u32>,
    name: String
}

impl Cart {
    /// Sums the items.
    #[inline]
    pub fn total(&self) -> u32 {
        let mut result = 0;
        for item in &self.items {
            match item {
                0 => continue,
                1 => {
                    result += 1;
                }
                _ => result += item,
            }
        }
        result
    }
}

fn greet(name: &str) {
    println!("hello");
    println!("{name}");
}
""",
    "c": """\
#ifndef SHOP_H
#define SHOP_H
#include <stdio.h>
#define TWICE(x) \\
    ((x) * 2)

static int *total(int *items, int count)
{
    int result = 0;
    while (count--)
        result += items[count];
    if (result < 0)
        goto out;
    else
        result = TWICE(result);
#ifdef DEBUG
    printf("%d", result);
#else
    puts("");
#endif
out:
    return items;
}

void greet(const char *name) {
    puts(name);
}
#endif
""",
    "cpp": """\
#include <vector>

namespace shop {
class Cart {
public:
    template <typename T>
    T total() const {
        T result = 0;
        for (auto item : items) {
            result += item;
        }
        return result;
    }

private:
    std::vector<int> items;
};
}

void greet(const char *name) {
    std::puts(name);
}
""",
    "java": """\
package shop;

import java.util.List;

public class Cart {
    enum Size {
        SMALL,
        LARGE;

        int weight() { return 1; }
    }

    @Override
    public int total(List<Integer> items) {
        int result = 0;
        for (int item : items) {
            switch (item) {
                case 0:
                    break;
                default:
                    result += item;
            }
        }
        return result;
    }

    static void greet(String name) {
        System.out.println(name);
    }
}
""",
    "csharp": """\
using System;

namespace Shop
{
    public class Cart
    {
        public int Limit { get; set; }

        [Obsolete]
        public int total(int[] items)
        {
            var result = 0;
            foreach (var item in items)
            {
                result += item;
            }
            return result;
        }

        #region Words
        void greet(string name)
        {
            Console.WriteLine(name);
        }
        #endregion
    }
}
""",
    "php": """\
<?php

namespace Shop;

class Cart
{
    const
        SMALL = 1,
        LARGE = 2;

    public function total(array $items): int
    {
        $result = 0;
        foreach ($items as $item) {
            $result += $item;
        }
        return $result;
    }
}

function greet($name) {
    echo <<<TEXT
    Hello
    TEXT;
    echo $name;
}
""",
    "kotlin": """\
package shop

import kotlin.math.max

class Cart(val items: List<Int>) {
    fun total(): Int {
        var result = 0
        items.forEach { item ->
            result += max(item, 0)
        }
        return when (result) {
            0 -> -1
            else -> result
        }
    }
}

fun greet(name: String) {
    println("hello")
    println(name)
}
""",
    "scala": """\
package shop

import scala.math.max

enum Size {
  case Small
  case Large(extra: Int)
}

case class Cart(items: List[Int]) {
  val rate: Int = 2

  @inline
  def total(): Int = {
    var result = 0
    items.foreach { item =>
      if (item > 0) {
        result += max(item, rate)
      } else {
        // Not counted.
        println(item)
      }
    }
    result match {
      case 0 =>
        println("none")
        -1
      case _ => result
    }
  }
}

object Shop:
  def greet(name: String): Unit =
    println("hello")
    if name.isEmpty then
      // Indentation alone makes this block, so it cannot be empty.
      println("stranger")
    else
      println(name)
end Shop
""",
    "ruby": """\
require "json"

module Shop
  class Cart
    def total(items)
      result = 0
      items.each do |item|
        if item > 0
          result += item
        else
          warn item
        end
      end
      result
    rescue TypeError
      nil
    ensure
      close
    end
  end
end

def greet(name)
  puts <<~TEXT
    Hello (
  TEXT
  puts name
end
""",
    "lua": """\
local M = {
  rate = 1,
  name = "shop"
}

function M.total(items)
  local result = 0 --[[ A comment
  of two lines. ]]
  for _, item in ipairs(items) do
    if item > 0 then
      result = result + item
    else
      print(item)
    end
  end
  return result
end

local function greet(name)
  print(name)
end

return M
""",
    "bash": """\
#!/bin/bash
set -e

total() {
  local result=0
  for item in "$@"; do
    if [ "$item" -gt 0 ]; then
      result=$((result + item))
    else
      # Not counted.
      echo skipped
    fi
  done
  case $result in
    0)
      echo none
      ;;
    *) echo "$result" ;;
  esac
}

greet() {
  cat <<TEXT
Hello (
TEXT
  echo "$1"
}
""",
}
